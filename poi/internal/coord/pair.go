package coord

import (
	"bytes"
	"errors"
	"regexp"
	"slices"

	"golang.org/x/text/width"

	"github.com/redrain/redrain/internal/message"
)

const maxPairBytes = 4096

// Basis says what tells the latitude of a Pair from its longitude.
type Basis uint8

// The bases, from the weakest.
const (
	Bare     Basis = iota // nothing: A stands first
	Standard              // WKT or GeoJSON, by which A is the latitude
	Named                 // names, by which A is the latitude
	Lettered              // hemispheres, by which A is the latitude
)

var (
	errNotAPair = message.Errorf("places:not_a_pair", "is not a pair of coordinates; write both in degrees, such as 31.2304, 121.4737")
	errOneAxis  = message.Errorf("places:same_axis", "and the other coordinate have letters of the same axis; give one N or S, and the other E or W")
)

// Pair is two angles.
type Pair struct {
	A, B  float64
	Basis Basis
	// System is the datum or other system that the cell names, if any.
	System string
}

// Join pairs two angles on a basis. Hemisphere letters override it.
func Join(a, b Angle, basis Basis) (Pair, error) {
	switch {
	case a.Axis == Unlettered && b.Axis == Unlettered:
		return Pair{A: a.Degrees, B: b.Degrees, Basis: basis}, nil
	case a.Axis == b.Axis:
		return Pair{}, errOneAxis
	case a.Axis == Longitude || b.Axis == Latitude:
		a, b = b, a
	}
	return Pair{A: a.Degrees, B: b.Degrees, Basis: Lettered}, nil
}

// Pair reads two angles, WKT, WKB or JSON.
func (d Dialect) Pair(cell []byte) (Pair, error) {
	if bytes.HasPrefix(cell, []byte("{")) {
		if pair, isGeometry, err := geometry(cell); isGeometry {
			return pair, err
		}
	}
	if len(cell) > 0 && cell[0] >= 'A' && shapeForm.Match(cell) {
		return wkt(cell)
	}
	if len(cell) > maxPairBytes {
		return Pair{}, errNotAPair
	}
	if pair, isWKB := wkb(cell); isWKB {
		return pair, nil
	}
	if pair, isAddressed := d.addressed(cell); isAddressed {
		return pair, nil
	}
	if slices.ContainsFunc(cell, func(c byte) bool { return c >= 0x80 }) {
		cell = width.Fold.Bytes(cell)
	}
	if bytes.ContainsAny(cell, ":=") {
		if pair, isNamed, err := d.named(cell); isNamed {
			return pair, err
		}
	}
	return d.bare(bytes.Trim(bytes.TrimPrefix(cell, []byte("geo:")), "()[]{} \r\n\t"))
}

// bare splits at the middle occurrence of a separator, which spares decimal commas
// and the spaces between degrees and minutes.
func (d Dialect) bare(cell []byte) (Pair, error) {
	if commas := bytes.Count(cell, []byte(",")); commas == 2 && bytes.Count(cell, []byte(".")) >= 2 {
		cell = cell[:bytes.LastIndexByte(cell, ',')] // a height follows
	}
	failure := errNotAPair
	for _, separator := range [...]string{";", "|", "/", "、", ", ", ",", "\t", "\n", " "} {
		if first, second, ok := cutInHalf(cell, separator); ok {
			pair, err := d.halves(first, second)
			if err == nil {
				return pair, nil
			} else if !errors.Is(err, ErrNotANumber) && errors.Is(failure, errNotAPair) {
				failure = err
			}
		}
	}
	if pair, err := d.unevenHalves(cell); err == nil {
		return pair, nil
	}
	return Pair{}, failure
}

var letteredForm = regexp.MustCompile(`^(.*\d.*[NSns])\s*(\d.*)$|^(.*\d.*?)([EW东東西].*\d.*)$`)

func (d Dialect) unevenHalves(cell []byte) (Pair, error) {
	if fields := bytes.Fields(cell); len(fields) == 2 {
		return d.halves(fields[0], fields[1])
	}
	if parts := letteredForm.FindSubmatch(cell); parts != nil {
		return d.halves(slices.Concat(parts[1], parts[3]), slices.Concat(parts[2], parts[4]))
	}
	return Pair{}, errNotAPair
}

func cutInHalf(cell []byte, separator string) (first, second []byte, ok bool) {
	count, end := bytes.Count(cell, []byte(separator)), 0
	if count%2 == 0 {
		return nil, nil, false
	}
	for range count/2 + 1 {
		end += bytes.Index(cell[end:], []byte(separator)) + len(separator)
	}
	return cell[:end-len(separator)], cell[end:], true
}

func (d Dialect) halves(first, second []byte) (Pair, error) {
	a, err := d.Angle(unquoted(first))
	if err != nil {
		return Pair{}, err
	}
	b, err := d.Angle(unquoted(second))
	if err != nil {
		return Pair{}, err
	}
	return Join(a, b, Bare)
}

func unquoted(text []byte) []byte {
	if text = bytes.TrimSpace(text); len(text) > 1 && (text[0] == '"' || text[0] == '\'') && text[len(text)-1] == text[0] {
		return text[1 : len(text)-1]
	}
	return text
}
