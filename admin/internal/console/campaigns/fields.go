package campaigns

import (
	"slices"
	"strings"

	"github.com/redrain/redrain/admin/internal/console/page"
	"github.com/redrain/redrain/config"
)

// keyField is the data of the template "draft-field": the field of one key.
type keyField struct {
	page.Field
	Key string
	// Class lets the style sheet widen the field, or hide it where it does not apply.
	Class string
	// Ticks are the checkboxes of a key that takes several choices.
	Ticks []checkChoice
}

// checkChoice is one of several checkboxes that share a name.
type checkChoice struct {
	page.Option
	Checked bool
}

// holder is the table of keys that the page's form edits.
func (p *draftPage) holder() string { return strings.Replace(p.Tab, "basics", "campaign", 1) }

// Fields lists those of one section of the page's form.
func (p *draftPage) Fields(section string) (fields []keyField) {
	for _, key := range formKeys(p.holder()) {
		if key.Section == section {
			fields = append(fields, p.fieldOf(key, ""))
		}
	}
	if len(fields) > 1 && fields[0].Key == "id" { // people think of the name first
		fields[0], fields[1] = fields[1], fields[0]
	}
	return fields
}

// HasInput reports whether a section has a value or a fault, and so must not be folded away.
func (p *draftPage) HasInput(section string) bool {
	return slices.ContainsFunc(p.Fields(section), func(f keyField) bool { return f.Value != "" || f.Error != "" })
}

// DropFields lists those of the drop with a prefix such as "drops[0]".
func (p *draftPage) DropFields(drop string) (fields []keyField) {
	for _, key := range formKeys("drops") {
		fields = append(fields, p.fieldOf(key, drop+"."))
	}
	return fields
}

// formKeys leaves out the keys that only hold other keys.
func formKeys(holder string) []config.Key {
	return slices.DeleteFunc(config.Keys(holder), func(k config.Key) bool { return k.Type == "group" || k.Type == "entries" })
}

func (p *draftPage) fieldOf(key config.Key, prefix string) keyField {
	v, made := p.v, keyField{Key: key.Name}
	f := p.Form.Field(prefix+key.Name, labelOf(v, key)).Hint(v.Lookup(key.Hint)).Like(v.Lookup(key.Example))
	switch key.Type {
	case "time": // a picker, unless that would lose what is written
		if f.Value == "" || pickedTime.MatchString(f.Value) && f.Error == "" && !strings.HasSuffix(f.Value, "24:00") {
			f = f.As("datetime-local")
		}
	case "amount":
		f = f.Hint(p.Outline.Get("currency"))
	case "bool":
		f = f.As("checkbox")
	case "choice":
		f = f.From(choicesOf(v, key)).OrAsTyped()
	case "merchant":
		f = f.From(p.merchants()).OrAsTyped()
	case "set":
		f = f.From(p.sets()).OrAsTyped()
	case "choices":
		for _, choice := range choicesOf(v, key) {
			made.Ticks = append(made.Ticks, checkChoice{choice, slices.Contains(p.Form.Values[f.Name], choice.Value)})
		}
	case "list":
		made.Class = "wide"
	case "map":
		f, made.Class = f.As("textarea"), "wide"
	}
	if made.Field = f; key.Only != "" {
		made.Class += " " + string(key.Only) + "-only"
	}
	return made
}

func (p *draftPage) merchants() page.Options {
	options := page.OptionsOf("", p.v.T("No merchant"))
	for _, merchant := range p.Outline.Entries["merchants"] {
		options = append(options, page.NewOption(merchant.Get("id"), entryName(merchant)))
	}
	return options
}

func (p *draftPage) sets() page.Options {
	options := page.OptionsOf("", p.v.T("Choose…"))
	for _, set := range p.Choices.Sets {
		options = append(options, page.NewOption(set.ID, p.v.T("%s (%d points)", set.ID, set.Points)))
	}
	return options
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
