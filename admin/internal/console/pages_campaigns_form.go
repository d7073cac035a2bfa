package console

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/redrain/redrain/config"
)

func showDraftForm(v *visit, p *draftPage) error {
	if !p.locate() {
		return notFound(v)
	}
	p.Form = newForm(formValuesOf(p.Entry.Outline))
	p.placeProblems()
	return p.renderForm()
}

func (p *draftPage) renderForm() (err error) {
	if p.Tab == "tasks" {
		if p.Choices, err = p.v.desk.TaskChoices(p.v.ctx, p.v.actor, p.Form.Get("pois")); err != nil {
			return err
		}
		if p.Entry.Index < 0 && p.Form.Get("pois") == "" && len(p.Choices.Sets) == 1 {
			p.Form.Values.Set("pois", p.Choices.Sets[0].ID)
		}
	}
	return p.v.render("draft-"+p.Tab, p)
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
			p.Form.Errors[name] = strings.TrimSpace(p.Form.Errors[name] + " " + p.v.wordProblem(problem.Message))
		}
	}
	p.Form.Error = p.Form.Errors[""]
	return found
}

func saveDraftForm(v *visit, p *draftPage) error {
	unreadable := p.Outline == nil
	if unreadable {
		p.Outline = config.NewOutline("campaign")
	}
	if !p.locate() {
		return notFound(v)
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
		return v.redirect(p.Path("file"), "")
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
		return p.v.redirect(here+"#drops", "")
	case has("copy"):
		return p.v.redirect(here, p.v.T("Saved. This is the copy."))
	case p.placeProblems():
		return p.v.redirect(here, p.v.T("Saved to the draft. Mend what is marked before you publish."))
	}
	return p.v.redirect(p.Path(next), p.v.T("Saved to the draft."))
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
