package boundary

import (
	"cmp"
	"slices"

	"github.com/paulmach/orb"

	"github.com/redrain/redrain/internal/message"
	"github.com/redrain/redrain/poi/internal/chunk"
)

// makeDistricts gives the features their ids and names, and joins those of one district.
func (r *reader) makeDistricts() error {
	if len(r.areas) == 0 {
		if i := slices.IndexFunc(r.candidates, func(c candidate) bool { return c.flat }); i >= 0 {
			return r.candidates[i].place.Wrap(message.New("places:no_area", "its polygon has no area, and the file has no other district; give it three or more corners that are not in one line"))
		}
		return message.New("places:no_polygons", "the file has no polygons; districts need areas in GeoJSON or KML, not points or lines")
	}
	if err := r.choose(); err != nil {
		return err
	}
	if err := r.completeChoice(); err != nil {
		return err
	}
	pieces := map[string][]int{}
	for i, c := range r.candidates {
		if err := r.addFeature(i, pieces); err != nil {
			return c.place.Wrap(err)
		}
	}
	if more := r.file.Skipped - skipsShown; more > 0 {
		r.file.warn("places:more_skipped_features", "skipped %d more", more)
	}
	if len(r.file.Districts) == 0 {
		return message.New("places:no_districts", "no feature has an id, a name and a polygon; give each all three")
	}
	return r.join(pieces)
}

// addFeature also notes in pieces which candidates have which id.
func (r *reader) addFeature(i int, pieces map[string][]int) error {
	id, idErr := r.id.text(i, maxIDBytes)
	name, nameErr := r.name.text(i, maxNameBytes)
	switch earlier := pieces[id]; {
	case r.candidates[i].shape == nil && r.candidates[i].flat:
		r.skip(i, cmp.Or(id, name), message.New("places:area", "area"))
	case r.candidates[i].shape == nil:
		r.skip(i, cmp.Or(id, name), message.New("places:polygon", "polygon"))
	case idErr != nil || nameErr != nil:
		return cmp.Or(idErr, nameErr)
	case name == "":
		r.skip(i, id, message.New("places:role_name", "name"))
	case id == "":
		return message.New("places:missing_id", "%q has no %s, which others have; give it one, or choose another with "+idFlag, name, r.id.label())
	case earlier == nil:
		pieces[id] = []int{i}
		r.file.Districts = append(r.file.Districts, chunk.District{ID: id, Name: name, Shape: r.candidates[i].shape})
	case r.name.cells[earlier[0]].text != name:
		other := r.candidates[earlier[0]].place
		return message.New("places:repeated_id", "%q has the %s %q, and so has %q (feature %d, line %d); give each its own, or choose another with "+idFlag,
			name, r.id.label(), id, r.name.cells[earlier[0]].text, other.Number, other.Line)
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
		r.file.warn("places:joined_features", "features with the same id and name were joined into one district, %d in all, such as %q; if they are different places, give each its own name, or choose other ids with "+idFlag,
			len(joined), joined[0])
	}
	return nil
}

// union counts a repeated feature once, or its district would seem larger than it is.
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

func (r *reader) skip(i int, label string, missing message.Message) {
	if r.file.Skipped++; r.file.Skipped <= skipsShown {
		r.file.warn("places:skipped_feature", "skipped feature %d (%q): it has no %s", i+1, label, missing)
	}
}
