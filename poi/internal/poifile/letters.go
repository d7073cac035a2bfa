package poifile

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/redrain/redrain/poi/internal/coord"
	"github.com/redrain/redrain/poi/internal/heading"
)

var (
	westLetter     = regexp.MustCompile(`(?i)(?:^|\PL)w(?:\PL|$)`)
	eastLetter     = regexp.MustCompile(`(?:^|[^\pL])E(?:[^\pL+-]|$)`)
	minutesHeading = regexp.MustCompile(`(?i)min|分|[^a-z]m$`)
)

// hemisphere is what gives a column's angles their sign, besides themselves.
type hemisphere struct {
	word   string // from the heading
	column int
}

// settleLetters finds hemispheres that stand apart from their angles, and what O means.
func (l *layout) settleLetters() error {
	// One such column alone may be a region, or the side of a street.
	apart := l.holdsHemispheres(l.column[heading.Lat]+1, coord.Latitude) && l.holdsHemispheres(l.column[heading.Lng]+1, coord.Longitude)
	var hasEast, hasWest bool
	for _, role := range []heading.Role{heading.Lat, heading.Lng, heading.Pair} {
		column := l.column[role]
		if column == absent {
			continue
		}
		l.hemisphere[role] = hemisphere{l.meanings[column].Hemisphere, absent}
		if apart {
			column++
			l.hemisphere[role].column = column
		}
		hasEast = hasEast || slices.ContainsFunc(l.values(column), eastLetter.Match)
		hasWest = hasWest || slices.ContainsFunc(l.values(column), westLetter.Match)
	}
	switch {
	case hasEast == hasWest:
		l.dialect.SignOfO = heading.SignOfO(l.headings)
	case hasEast:
		l.dialect.SignOfO = -1
	default:
		l.dialect.SignOfO = 1
	}
	return l.refuseSplitAngles()
}

func (l *layout) holdsHemispheres(column int, axis coord.Axis) bool {
	return l.mostly(column, func(cell []byte) bool {
		of, _ := coord.Hemisphere(string(cell))
		return of == axis
	})
}

// refuseSplitAngles keeps whole degrees from being read without their minutes.
func (l *layout) refuseSplitAngles() error {
	lat := l.column[heading.Lat]
	if lat == absent || lat+1 == len(l.headings) || !minutesHeading.MatchString(l.headings[lat+1]) || slices.ContainsFunc(l.values(lat), isFineAngle) {
		return nil
	}
	return fmt.Errorf("%s holds degrees and %s their minutes; join them in one column, such as 48°51.4'", l.label(lat), l.label(lat+1))
}
