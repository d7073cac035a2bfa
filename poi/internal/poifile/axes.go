package poifile

import (
	"errors"
	"fmt"
	"math"
	"regexp"

	"github.com/redrain/redrain/poi/internal/coord"
	"github.com/redrain/redrain/poi/internal/heading"
)

const (
	maxDegrees      = 360
	polarDegrees    = 66
	projectedAdvice = `projected coordinates in metres, not degrees; convert them to WGS-84, for example in QGIS or with "ogr2ogr -t_srs EPSG:4326"`
	orderAdvice     = "say which comes first with --order lat,lng or --order lng,lat"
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

// carry reports whether the votes for one order are more than a slip of the pen.
func (v votes) carry(these, those int) bool {
	return these > 3*those && (these >= 2 || 4*these >= v.pairs)
}

func (l *layout) settleAxes() error {
	var all votes
	var byBasis [coord.Lettered + 1]votes
	for _, row := range l.sample {
		if pair, _, err := l.pair(row); err == nil {
			all.add(pair)
			byBasis[pair.Basis].add(pair)
		}
	}
	if all.huge > 1 && 10*all.huge > 9*all.pairs {
		return fmt.Errorf("the numbers in %s are %s. If they have only lost their decimal points, restore those", l.coordinateColumns(), projectedAdvice)
	}
	l.settleNamed(coord.Standard, byBasis[coord.Standard])
	l.settleNamed(coord.Named, byBasis[coord.Named])
	return errors.Join(l.settleBare(byBasis[coord.Bare]), l.checkOrder(byBasis[coord.Named]))
}

func (l *layout) coordinateColumns() string {
	if pair := l.column[heading.Pair]; pair != absent {
		return l.label(pair)
	}
	return l.label(l.column[heading.Lat]) + " and " + l.label(l.column[heading.Lng])
}

// settleNamed swaps the axes of a file in which most rows are impossible as they are named.
func (l *layout) settleNamed(basis coord.Basis, v votes) {
	switch {
	case basis == coord.Standard && l.options.Order != "":
		l.swapped[basis] = l.options.Order == latFirst
	case l.chosen[heading.Lat] != "" && l.chosen[heading.Lng] != "":
	case v.bIsLat > 3*v.aIsLat && 2*(v.bIsLat+v.polar) > v.pairs:
		l.swapped[basis] = true
		l.note("latitude and longitude are swapped in %s, where the latitudes go beyond 90, so they were read the other way round", l.coordinateColumns())
	case v.pairs > 1 && 10*v.polar > 9*v.pairs:
		l.note("the points lie near a pole; if latitude and longitude are swapped in %s, mend that with --columns or --order", l.coordinateColumns())
	}
}

func (l *layout) settleBare(v votes) error {
	order := l.options.Order
	if pair := l.column[heading.Pair]; order == "" && pair != absent {
		order = l.meanings[pair].Order
	}
	named := order
	switch {
	case l.options.Order != "":
	case v.carry(v.aIsLat, v.bIsLat) && (named == "" || 2*v.aIsLat > v.pairs):
		order = latFirst
	case v.carry(v.bIsLat, v.aIsLat) && (named == "" || 2*(v.bIsLat+v.polar) > v.pairs):
		order = lngFirst
	case order == "" && v.pairs > 0:
		return fmt.Errorf("neither names nor ranges tell latitude from longitude in %s; %s", l.coordinateColumns(), orderAdvice)
	}
	if named != "" && named != order {
		l.note("latitude and longitude are swapped in %s, where the latitudes go beyond 90, so they were read as %s", l.coordinateColumns(), order)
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
	return fmt.Errorf("--order %s contradicts %s; leave it out, or swap them with --columns lat=%d,lng=%d", l.options.Order, l.coordinateColumns(), lng+1, lat+1)
}
