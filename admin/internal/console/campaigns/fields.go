package campaigns

import (
	"slices"
	"strings"

	"github.com/redrain/redrain/admin/internal/console/page"
)

// Field starts the field of a key, under the name that the key has everywhere.
func (p *draftPage) Field(parts ...string) page.Field {
	return p.Form.Field(strings.Join(parts, "."), wordKey(p.v, parts[len(parts)-1]))
}

// Time offers a picker, unless that would lose what is written.
func (p *draftPage) Time(key string) page.Field {
	f := p.Field(key)
	if f.Value == "" || pickedTime.MatchString(f.Value) && f.Error == "" && !strings.HasSuffix(f.Value, "24:00") {
		return f.As("datetime-local")
	}
	return f
}

// Merchant is the choice among the draft's merchants.
func (p *draftPage) Merchant() page.Field {
	options := page.OptionsOf("", p.v.T("No merchant"))
	for _, merchant := range p.Outline.Entries["merchants"] {
		options = append(options, page.NewOption(merchant.Get("id"), entryName(merchant)))
	}
	return p.Field("merchant").From(options).OrAsTyped()
}

// Set is the choice among the imported sets.
func (p *draftPage) Set() page.Field {
	options := page.OptionsOf("", p.v.T("Choose…"))
	for _, set := range p.Choices.Sets {
		options = append(options, page.NewOption(set.ID, p.v.T("%s (%d points)", set.ID, set.Points)))
	}
	return p.Field("pois").From(options).OrAsTyped()
}

// checkChoice is one of several checkboxes that share a name.
type checkChoice struct {
	page.Option
	Checked bool
}

// Districts lists those that the task names, and then the others.
func (p *draftPage) Districts() []checkChoice {
	var chosen, others []checkChoice
	named := map[string]bool{}
	for _, id := range p.Form.Values["districts"] {
		named[id], chosen = true, append(chosen, checkChoice{page.NewOption(id, p.Choices.Districts[id]), true})
	}
	for id, name := range p.Choices.Districts {
		if !named[id] {
			others = append(others, checkChoice{Option: page.NewOption(id, name)})
		}
	}
	slices.SortFunc(others, func(a, b checkChoice) int { return strings.Compare(a.Value, b.Value) })
	return append(chosen, others...)
}

// Per lists what a task may have pools of its own for.
func (p *draftPage) Per() []checkChoice {
	typed := p.Form.Values["per"]
	return []checkChoice{
		{page.NewOption("district", p.v.T("Each district")), slices.Contains(typed, "district")},
		{page.NewOption("round", p.v.T("Each round")), slices.Contains(typed, "round")},
	}
}
