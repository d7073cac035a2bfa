package boundary

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

const keysShown = 30

// choose settles the properties for the whole file, since ids from different
// ones could clash or mean different things.
func (r *reader) choose() (err error) {
	if r.name, err = r.properties.asked(r.options.NameProperty, "--name-property"); err != nil {
		return err
	}
	if r.id, err = r.properties.asked(r.options.IDProperty, "--id-property"); err != nil {
		return err
	}
	if r.name == nil {
		r.name = r.chooseName()
	}
	if r.id == nil {
		r.id = r.chooseID()
	}
	return nil
}

func (p *properties) asked(key, flag string) (*column, error) {
	if key == "" {
		return nil, nil
	}
	if c := p.byKey[foldKey(key)]; c != nil {
		return c, nil
	}
	return nil, fmt.Errorf("no feature has a value for %q; give %s one of the file's properties: %s", key, flag, p.list())
}

func (p *properties) list() string {
	var labels []string
	for _, c := range p.columns[:min(len(p.columns), keysShown)] {
		labels = append(labels, c.label())
	}
	return cmp.Or(strings.Join(labels, ", "), "it has none")
}

// chooseName takes the best name that at least half of the features have.
func (r *reader) chooseName() *column {
	for _, c := range r.ranked(func(c *column) int { return c.nameRank }) {
		if filled, _ := r.count(c); 2*filled >= len(r.areas) {
			return c
		}
	}
	return nil
}

// chooseID takes the best id that tells the districts apart. One that nearly
// does is a fault to report, and no reason to fall back on row numbers.
func (r *reader) chooseID() *column {
	ranked := r.ranked(func(c *column) int { return c.idRank })
	if len(ranked) == 0 {
		return nil
	}
	best, fit := ranked[0], slices.IndexFunc(ranked, r.tellsApart)
	_, distinct := r.count(best)
	nearlyFits := 2*distinct > len(r.areas)
	switch {
	case fit < 0 && !nearlyFits && distinct > 0 && r.namesDiffer() && len(r.areas) > 2:
		return nil // the code of a larger region
	case fit < 0, nearlyFits && r.properties.ids.isLast(ranked[fit].idRank):
		fit = 0
	case fit > 0:
		r.warn("%s is missing or repeats in some features, so %s gives the ids; --id-property chooses another", best.label(), ranked[fit].label())
	}
	if id := ranked[fit]; r.properties.ids.isLast(id.idRank) && (id.key != featureID || id.cells[0].text == "0") {
		r.warn("the ids come from %s, which may only count the features, so another file could replace these districts; --id-property chooses another", id.label())
	}
	return ranked[fit]
}

// ranked lists the columns that have a rank and a value. Of equals, the one
// with the most different values describes the finest level.
func (r *reader) ranked(rank func(*column) int) (columns []*column) {
	distinct := map[*column]int{}
	for _, c := range r.properties.columns {
		if _, distinct[c] = r.count(c); rank(c) != unranked && distinct[c] > 0 {
			columns = append(columns, c)
		}
	}
	slices.SortStableFunc(columns, func(a, b *column) int { return cmp.Or(rank(a)-rank(b), distinct[b]-distinct[a]) })
	return columns
}

func (r *reader) count(c *column) (filled, distinct int) {
	seen := map[string]bool{}
	for candidate, found := range c.cells {
		if r.candidates[candidate].shape != nil {
			filled, seen[found.text] = filled+1, true
		}
	}
	return filled, len(seen)
}

func (r *reader) namesDiffer() bool {
	if r.name == nil {
		return false
	}
	filled, distinct := r.count(r.name)
	return filled == distinct
}

// tellsApart lets an id repeat only with its name, as in the pieces of one district.
func (r *reader) tellsApart(id *column) bool {
	names := map[string]string{}
	for _, candidate := range r.areas {
		name := ""
		if r.name != nil {
			if name = r.name.cells[candidate].text; name == "" {
				continue
			}
		}
		found := id.cells[candidate]
		if earlier, repeats := names[found.text]; found.text == "" || repeats && (earlier != name || r.name == nil) {
			return false
		}
		names[found.text] = name
	}
	return true
}
