package boundary

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/paulmach/orb"

	"github.com/redrain/redrain/poi/internal/chunk"
)

// settle gives the features their ids and names, and joins those of one district.
func (r *reader) settle() error {
	if len(r.areas) == 0 {
		return errors.New("the file has no polygons; districts need GeoJSON features with a Polygon or a MultiPolygon, not points or lines")
	}
	if err := r.choose(); err != nil {
		return err
	}
	if err := r.announceChoice(); err != nil {
		return err
	}
	pieces := map[string][]int{}
	for i, c := range r.candidates {
		if err := r.settleFeature(i, pieces); err != nil {
			return fmt.Errorf("%s: %w", c.place, err)
		}
	}
	if more := r.file.Skipped - skipsShown; more > 0 {
		r.warn("skipped %d more", more)
	}
	if len(r.file.Districts) == 0 {
		return errors.New("no feature has an id, a name and a polygon; give each all three")
	}
	return r.join(pieces)
}

func (r *reader) announceChoice() error {
	switch {
	case r.id == nil && r.name == nil:
		return fmt.Errorf(`the features have no id and no name that can be told; give each the properties "id" and "name", `+
			"or choose with --id-property and --name-property among the file's: %s", r.properties.list())
	case r.id == nil:
		r.warn("the features have no id of their own, so their names serve as ids; --id-property chooses others")
		r.id, r.file.NameProperty = r.name, r.name.key
	case r.name == nil:
		r.warn("the features have no name, so their ids serve as names; --name-property chooses others")
		r.name, r.file.IDProperty = r.id, r.id.key
	default:
		r.file.IDProperty, r.file.NameProperty = r.id.key, r.name.key
	}
	return nil
}

// settleFeature notes in pieces which candidates have which id.
func (r *reader) settleFeature(i int, pieces map[string][]int) error {
	id, idErr := r.id.text(i, maxIDBytes)
	name, nameErr := r.name.text(i, maxNameBytes)
	switch earlier := pieces[id]; {
	case r.candidates[i].shape == nil:
		r.skip(i, cmp.Or(id, name), "polygon")
	case idErr != nil || nameErr != nil:
		return cmp.Or(idErr, nameErr)
	case name == "":
		r.skip(i, id, "name")
	case id == "":
		return fmt.Errorf("%q has no %s, which others have; give it one, or choose another with --id-property", name, r.id.label())
	case earlier == nil:
		pieces[id] = []int{i}
		r.file.Districts = append(r.file.Districts, District{ID: id, Name: name, Shape: r.candidates[i].shape})
	case r.name.cells[earlier[0]].text != name:
		return fmt.Errorf("%q has the %s %q, and so has %q (%s); give each its own, or choose another with --id-property",
			name, r.id.label(), id, r.name.cells[earlier[0]].text, r.candidates[earlier[0]].place)
	default:
		pieces[id] = append(earlier, i)
	}
	return nil
}

func (r *reader) join(pieces map[string][]int) (err error) {
	var joined []string
	for i, district := range r.file.Districts {
		if parts := pieces[district.ID]; len(parts) > 1 {
			if r.file.Districts[i].Shape, err = r.union(parts); err != nil {
				return err
			}
			joined = append(joined, district.ID)
		}
	}
	if len(joined) > 0 {
		r.warn("features with the same id and name were joined into one district, %d in all, such as %q; if they are different places, choose other ids with --id-property",
			len(joined), joined[0])
	}
	return nil
}

// union counts a repeated feature once, or its district would seem larger.
func (r *reader) union(parts []int) ([]byte, error) {
	var whole orb.MultiPolygon
	seen := map[string]bool{}
	for _, part := range parts {
		packed := r.candidates[part].shape
		if seen[string(packed)] {
			continue
		}
		shape, err := chunk.DecodeShape(packed)
		if err != nil {
			return nil, err
		}
		whole, seen[string(packed)] = append(whole, shape...), true
	}
	return chunk.EncodeShape(whole), nil
}

func (r *reader) skip(i int, label, missing string) {
	if r.file.Skipped++; r.file.Skipped <= skipsShown {
		r.warn("skipped feature %d (%q): it has no %s", i+1, label, missing)
	}
}

func (r *reader) warn(format string, args ...any) {
	r.file.Warnings = append(r.file.Warnings, fmt.Sprintf(format, args...))
}
