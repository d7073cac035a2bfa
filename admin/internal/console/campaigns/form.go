package campaigns

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/redrain/redrain/admin/internal/console/page"
	"github.com/redrain/redrain/config"
)

func showDraftForm(v *page.Visit, p *draftPage) error {
	if !p.locate() {
		return page.ErrNotFound
	}
	p.Form = page.NewForm(formValuesOf(p.Entry.Outline))
	p.placeProblems()
	return p.renderForm()
}

func (p *draftPage) renderForm() (err error) {
	if p.Tab == "tasks" {
		if p.Choices, err = p.v.Drafts.TaskChoices(p.v.Ctx, p.v.Actor, p.Form.Get("pois")); err != nil {
			return err
		}
		if p.Entry.Index < 0 && p.Form.Get("pois") == "" && len(p.Choices.Sets) == 1 {
			p.Form.Values.Set("pois", p.Choices.Sets[0].ID)
		}
	}
	return p.v.Render("draft-"+p.Tab, p)
}

var itemIndex = regexp.MustCompile(`(rounds|districts|per)\[\d+\]$`)

// placeProblems puts the entry's problems on its form, and reports whether it has any.
func (p *draftPage) placeProblems() (found bool) {
	for _, problem := range p.Problems {
		list, i, name := splitEntryPath(problem.Path)
		if list == "" && p.Tab == "basics" || list == p.Tab && i >= 0 && i == p.Entry.Index {
			name, found = itemIndex.ReplaceAllString(name, "$1"), true
			if drop, isPace := strings.CutSuffix(name, ".pace"); isPace {
				name = drop + ".rate" // the only pace that is typed
			}
			p.Form.Errors[name] = strings.TrimSpace(p.Form.Errors[name] + " " + wordProblem(p.v, problem.Message))
		}
	}
	p.Form.Error = p.Form.Errors[""]
	return found
}

func saveDraftForm(v *page.Visit, p *draftPage) error {
	unreadable := p.Outline == nil
	if unreadable {
		p.Outline = config.NewOutline("campaign")
	}
	if !p.locate() {
		return page.ErrNotFound
	}
	if unreadable {
		p.Form.Error = v.T("%s has left the YAML of this draft unreadable, so nothing was saved. Mend it in another tab, and then save here again.", p.SavedBy)
		return p.renderForm()
	}
	index := p.edit()
	stale, err := p.save(string(p.Outline.YAML()))
	switch {
	case err != nil:
		return err
	case p.Outline == nil:
		return v.Redirect(p.Path("file"), "")
	case stale:
		p.locate()
		p.placeTheirValues()
		return p.renderForm()
	}
	p.Entry.Index = index
	return p.moveOn()
}

// edit makes the form's change to the outline, and returns where its entry now stands.
func (p *draftPage) edit() int {
	entry, entries, oldID := p.Entry, p.Outline.Entries[p.Tab], p.Entry.Get("id")
	if p.Form.Values.Has("remove") {
		p.Outline.Entries[p.Tab] = slices.DeleteFunc(entries, func(o *config.Outline) bool { return o == entry.Outline })
		return -1
	}
	p.readForm(entry.Outline)
	if entry.Index >= 0 {
		p.followRename(oldID, entry.Get("id"))
	}
	if p.Form.Values.Has("copy") && p.Tab != "basics" {
		entry = draftEntry{Outline: p.newEntry(), Index: -1}
		id := entry.Get("id")
		p.readForm(entry.Outline)
		entry.Set("id", id)
	}
	if entry.Index >= 0 {
		return entry.Index
	}
	p.Outline.Entries[p.Tab] = append(entries, entry.Outline)
	return len(entries)
}

// moveOn stays on a saved form while there is more to do there.
func (p *draftPage) moveOn() error {
	here, next, has := p.FormPath(), strings.Replace(p.Tab, "basics", "prizes", 1), p.Form.Values.Has
	switch {
	case has("add-drop") || has("remove-drop"):
		return p.v.Redirect(here+"#drops", "")
	case has("copy"):
		return p.v.Redirect(here, p.v.T("Saved. This is the copy."))
	case p.placeProblems():
		return p.v.Redirect(here, p.v.T("Saved to the draft. Mend what is marked before you publish."))
	}
	return p.v.Redirect(p.Path(next), p.v.T("Saved to the draft."))
}

// placeTheirValues shows, beside each field, what a second save would replace.
func (p *draftPage) placeTheirValues() {
	if p.Entry.Index < 0 {
		return
	}
	mine := config.NewOutline(strings.Replace(p.Tab, "basics", "campaign", 1))
	p.readForm(mine)
	typed, theirs := formValuesOf(mine), formValuesOf(p.Entry.Outline)
	for _, name := range slices.Concat(slices.Collect(maps.Keys(typed)), slices.Collect(maps.Keys(theirs))) {
		if saved := strings.Join(theirs[name], ", "); saved != strings.Join(typed[name], ", ") {
			p.Form.Errors[name] = p.v.T("Now saved as “%s”.", saved)
		}
	}
	if drops := len(p.Entry.Entries["drops"]); drops != len(mine.Entries["drops"]) {
		p.Form.Errors["drops"] = p.v.T("As now saved, the task has %d prizes.", drops)
	}
}

// Drops lists the prefixes of the form's drops, such as "drops[0]".
func (p *draftPage) Drops() (prefixes []string) {
	for i := 0; p.Form.Values.Has(fmt.Sprintf("drops[%d].prize", i)); i++ {
		prefixes = append(prefixes, fmt.Sprintf("drops[%d]", i))
	}
	return prefixes
}

// formValuesOf words an entry as its form has it: chances in per cent, rounds on one line.
func formValuesOf(entry *config.Outline) url.Values {
	own := *entry
	own.Entries = map[string][]*config.Outline{"drops": entry.Entries["drops"]}
	values := url.Values(own.Flat())
	if values.Has("rounds") {
		values.Set("rounds", strings.Join(values["rounds"], ", "))
	}
	for i, drop := range entry.Entries["drops"] {
		prefix, typed := fmt.Sprintf("drops[%d].", i), drop.Get("chance")
		if chance, err := config.ParseChance(typed); err == nil {
			typed = chanceInPercent(chance)
		}
		values.Set(prefix+"chance", strings.TrimSuffix(typed, "%"))
		values.Set(prefix+"prize", drop.Get("prize"))
		if pace := drop.Get("pace"); pace != "" && pace != "even" {
			values.Set(prefix+"pace", "rate")
			values.Set(prefix+"rate", pace)
		}
	}
	return values
}

var (
	roundSeparator = regexp.MustCompile(`\s*[,;，；、]\s*`)
	pickedTime     = regexp.MustCompile(`^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d)$`)
)

// readForm is the reverse of formValuesOf. It drops what the form has hidden.
func (p *draftPage) readForm(entry *config.Outline) {
	p.readFields(entry, "")
	switch p.Tab {
	case "basics":
		entry.Set("rounds", roundSeparator.Split(entry.Get("rounds"), -1)...)
	case "prizes":
		if entry.Get("kind") != string(config.Cash) {
			entry.Set("min").Set("max").Set("payout").Set("collect_within")
		}
		if entry.Get("kind") != string(config.Coupon) {
			entry.Set("expires").Set("codes")
		}
	case "tasks":
		entry.Entries["drops"] = p.readDrops()
	}
}

func (p *draftPage) readFields(entry *config.Outline, prefix string) {
	for _, key := range entry.Keys() {
		switch typed := p.Form.Get(prefix + key); key {
		case "districts", "per":
			entry.Set(key, p.Form.Values[key]...)
		case "start", "end", "expires":
			entry.Set(key, pickedTime.ReplaceAllString(typed, "$1 $2"))
		default:
			entry.Set(key, typed)
		}
	}
}

func (p *draftPage) readDrops() (drops []*config.Outline) {
	for _, prefix := range p.Drops() {
		drop := config.NewOutline("drops")
		p.readFields(drop, prefix+".")
		if chance := drop.Get("chance"); drop.Get("fallback") != "" {
			drop.Set("fallback", "true").Set("chance")
		} else if chance != "" && !strings.ContainsAny(chance, "%％‰") {
			drop.Set("chance", chance+"%")
		}
		if drop.Get("pace") == "rate" { // without a figure it stays, to be refused
			drop.Set("pace", cmp.Or(p.Form.Get(prefix+".rate"), "?/s"))
		}
		if kind := p.Named("prizes", drop.Get("prize")).Get("kind"); kind == string(config.Coupon) || kind == string(config.Item) {
			drop.Set("budget")
		}
		if prefix != p.Form.Get("remove-drop") {
			drops = append(drops, drop)
		}
	}
	if p.Form.Values.Has("add-drop") {
		drops = append(drops, p.newDrop(drops))
	}
	return drops
}
