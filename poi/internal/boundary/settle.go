package boundary

import (
	"cmp"
	"errors"
	"fmt"
)

// settle gives the features their ids and names.
func (r *reader) settle() error {
	r.file.IDProperty, r.file.NameProperty = r.id.key, r.name.key
	switch {
	case r.shapeBytes == 0:
		return errors.New("the file has no polygons; districts need features with a Polygon or a MultiPolygon")
	case r.id.key == "" && r.name.key == "":
		return errors.New(`the features have no id and no name; give each the properties "id" and "name"`)
	case r.id.key == "":
		r.warn(`the features have no id, so their names serve as ids; add the property "id" to choose others`)
	case r.name.key == "":
		r.warn(`the features have no name, so their ids serve as names; add the property "name" to choose others`)
	}
	numbers := map[string]int{}
	for i, c := range r.candidates {
		if err := r.settleFeature(i+1, c, numbers); err != nil {
			return fmt.Errorf("feature %d: %w", i+1, err)
		}
	}
	if more := r.file.Skipped - skipsShown; more > 0 {
		r.warn(fmt.Sprintf("skipped %d more", more))
	}
	if len(r.file.Districts) == 0 {
		return errors.New("no feature has an id, a name and a polygon; give each all three")
	}
	return nil
}

// settleFeature notes in numbers which feature has taken which id.
func (r *reader) settleFeature(number int, c candidate, numbers map[string]int) error {
	id, name, err := r.identify(c)
	switch {
	case err != nil:
		return err
	case c.shape == nil:
		r.skip(number, cmp.Or(id, name), "polygon")
	case name == "":
		r.skip(number, id, "name")
	case id == "":
		return fmt.Errorf("%q has no %s, which the others have; give it one", name, r.id.key)
	case numbers[id] != 0:
		return fmt.Errorf("feature %d has the id %q too; give each its own, or join them in one MultiPolygon", numbers[id], id)
	default:
		numbers[id] = number
		r.file.Districts = append(r.file.Districts, District{ID: id, Name: name, Shape: c.shape})
	}
	return nil
}

func (r *reader) identify(c candidate) (id, name string, err error) {
	switch {
	case r.id.key == "":
		name, err = r.name.text(c.names, maxIDBytes)
		return name, name, err
	case r.name.key == "":
		id, err = r.id.text(c.ids, maxIDBytes)
		return id, id, err
	}
	if id, err = r.id.text(c.ids, maxIDBytes); err != nil {
		return "", "", err
	}
	name, err = r.name.text(c.names, maxNameBytes)
	return id, name, err
}

func (r *reader) skip(number int, label, missing string) {
	if r.file.Skipped++; r.file.Skipped <= skipsShown {
		r.warn(fmt.Sprintf("skipped feature %d (%q): it has no %s", number, label, missing))
	}
}

func (r *reader) warn(warning string) { r.file.Warnings = append(r.file.Warnings, warning) }
