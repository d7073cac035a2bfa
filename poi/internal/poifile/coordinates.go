package poifile

import (
	"cmp"
	"math"
	"regexp"
	"slices"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/internal/message"
	"github.com/redrain/redrain/poi/internal/coord"
	"github.com/redrain/redrain/poi/internal/heading"
	"github.com/redrain/redrain/poi/internal/phrase"
)

var datumOption = message.New("places:datum_option", phrase.DatumFlag)

// datumRank ranks columns of coordinates in different datums. The stated datum comes
// first or, if none is stated, the one that needs the least converting.
func (l *layout) datumRank(column int) int {
	const unnamed = 10
	named, stated := l.meanings[column].Datum, l.options.Datum
	switch {
	case named == nil:
		return unnamed
	case stated == nil:
		return int(*named)
	case *named == *stated:
		return 0
	}
	return unnamed + 1 + int(*named)
}

func (l *layout) detectDatum() error {
	l.datum = l.options.Datum
	source := datumOption
	for _, role := range []heading.Role{heading.Lat, heading.Lng, heading.Pair} {
		column := l.column[role]
		if column == absent {
			continue
		}
		if old := heading.OldDatumIn(l.headings[column]); old != "" && l.options.Datum == nil {
			return message.New("places:old_datum", "%s names the datum %s, which can lie hundreds of metres off; convert the coordinates to WGS-84, or state another with "+phrase.DatumFlag, l.labels[column], old)
		}
		named := l.meanings[column].Datum
		if named == nil {
			continue
		}
		if l.datum != nil && *l.datum != *named {
			return conflict(l.labels[column], *named, source, *l.datum)
		}
		if l.datum == nil {
			l.datum, source = named, l.labels[column]
		}
	}
	if l.titleDatum != nil && !slices.ContainsFunc(l.meanings, func(m heading.Meaning) bool { return m.Datum != nil }) {
		if l.datum != nil && *l.datum != *l.titleDatum {
			return conflict(message.New("places:title", "the title"), *l.titleDatum, source, *l.datum)
		}
		l.datum = l.titleDatum
	}
	return nil
}

func conflict(source message.Message, datum geo.Datum, otherSource message.Message, other geo.Datum) error {
	return message.New("places:datum_conflict", "%s says %s, but %s says %s; remove the one that is wrong, or choose other columns with "+phrase.ColumnsFlag, source, datum, otherSource, other)
}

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

// detectHemispheres finds hemispheres that stand in a heading or in a column of their own, and what the letter O means.
func (l *layout) detectHemispheres() error {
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
	return message.New("places:split_angle", "%s holds degrees and %s their minutes; join them in one column, such as 48°51.4'", l.labels[lat], l.labels[lat+1])
}

const (
	maxDegrees      = 360
	polarDegrees    = 66
	projectedAdvice = `projected coordinates in metres, not degrees; convert them to WGS-84, for example in QGIS or with "ogr2ogr -t_srs EPSG:4326"`
	orderAdvice     = "say which comes first with " + phrase.OrderFlag + " lat,lng or " + phrase.OrderFlag + " lng,lat"
)

var (
	projectedHeading = regexp.MustCompile(`(?i)easting|northing|rechtswert|hochwert|ostwert|nordwert|utm|lambert|twd97`)
)

// votes count what the ranges of the sample's pairs say.
type votes struct {
	pairs          int
	aIsLat, bIsLat int // the other is beyond 90
	polar          int // both fit, but A would lie near a pole
	huge           int
}

func (v *votes) add(p coord.Pair) {
	v.pairs++
	switch a, b := math.Abs(p.A), math.Abs(p.B); {
	case max(a, b) > maxDegrees:
		v.huge++
	case max(a, b) > 180 || min(a, b) > 90:
	case b > 90:
		v.aIsLat++
	case a > 90:
		v.bIsLat++
	case a > polarDegrees && b <= polarDegrees:
		v.polar++
	}
}

// areDecisive reports whether the votes for one order are too many to be typing mistakes.
func (v votes) areDecisive(these, those int) bool {
	return these > 3*those && (these >= 2 || 4*these >= v.pairs)
}

func (l *layout) detectOrder() error {
	var all votes
	var byBasis [coord.Lettered + 1]votes
	for _, row := range l.sample {
		if pair, _, err := l.pair(row); err == nil {
			all.add(pair)
			byBasis[pair.Basis].add(pair)
		}
	}
	if all.huge > 1 && 10*all.huge > 9*all.pairs {
		return message.New("places:projected_values", "the numbers in %s are %s. If they have only lost their decimal points, restore those", l.coordinateColumns(), projectedAdvice)
	}
	l.detectNamedOrder(coord.Standard, byBasis[coord.Standard])
	l.detectNamedOrder(coord.Named, byBasis[coord.Named])
	return cmp.Or(l.detectBareOrder(byBasis[coord.Bare]), l.checkOrder(byBasis[coord.Named]))
}

func (l *layout) coordinateColumns() message.Message {
	if pair := l.column[heading.Pair]; pair != absent {
		return l.labels[pair]
	}
	return message.New("places:two_columns", "%s and %s", l.labels[l.column[heading.Lat]], l.labels[l.column[heading.Lng]])
}

// detectNamedOrder swaps the axes of a file in which most rows are impossible as they are named.
func (l *layout) detectNamedOrder(basis coord.Basis, v votes) {
	switch {
	case basis == coord.Standard && l.options.Order != "":
		l.swapped[basis] = l.options.Order == latFirst
	case l.chosen[heading.Lat] != "" && l.chosen[heading.Lng] != "":
	case v.bIsLat > 3*v.aIsLat && 2*(v.bIsLat+v.polar) > v.pairs:
		l.swapped[basis] = true
		l.warn("places:swapped_columns", "latitude and longitude are swapped in %s, where the latitudes go beyond 90, so they were read the other way round", l.coordinateColumns())
	case v.pairs > 1 && 10*v.polar > 9*v.pairs:
		l.warn("places:near_pole", "the points lie near a pole; if latitude and longitude are swapped in %s, mend that with "+phrase.ColumnsFlag+" or "+phrase.OrderFlag, l.coordinateColumns())
	}
}

func (l *layout) detectBareOrder(v votes) error {
	order := l.options.Order
	if pair := l.column[heading.Pair]; order == "" && pair != absent {
		order = l.meanings[pair].Order
	}
	named := order
	switch {
	case l.options.Order != "":
	case v.areDecisive(v.aIsLat, v.bIsLat) && (named == "" || 2*v.aIsLat > v.pairs):
		order = latFirst
	case v.areDecisive(v.bIsLat, v.aIsLat) && (named == "" || 2*(v.bIsLat+v.polar) > v.pairs):
		order = lngFirst
	case order == "" && v.pairs > 0:
		return message.New("places:unknown_order", "neither names nor ranges tell latitude from longitude in %s; %s", l.coordinateColumns(), orderAdvice)
	}
	if named != "" && named != order {
		l.warn("places:swapped_pairs", "latitude and longitude are swapped in %s, where the latitudes go beyond 90, so they were read as %s", l.coordinateColumns(), order)
	}
	l.ordered, l.swapped[coord.Bare] = order != "", order == lngFirst
	if l.basis == coord.Bare && order == lngFirst { // so that the report and errors name the right column
		l.column[heading.Lat], l.column[heading.Lng], l.swapped[coord.Bare] = l.column[heading.Lng], l.column[heading.Lat], false
	}
	return nil
}

// checkOrder refuses an --order that two named columns contradict.
func (l *layout) checkOrder(v votes) error {
	lat, lng := l.column[heading.Lat], l.column[heading.Lng]
	if l.options.Order == "" || lat == absent || v.pairs == 0 || (lat < lng != l.swapped[coord.Named]) == (l.options.Order == latFirst) {
		return nil
	}
	return message.New("places:contrary_order", phrase.OrderFlag+" %s contradicts %s; leave it out, or swap them with "+phrase.ColumnsFlag+" lat=%d,lng=%d", l.options.Order, l.coordinateColumns(), lng+1, lat+1)
}
