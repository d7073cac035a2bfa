package poifile

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/redrain/redrain/internal/table"
	"github.com/redrain/redrain/poi/internal/coord"
	"github.com/redrain/redrain/poi/internal/heading"
)

// findCoordinates prefers two named columns to one with both, and that to two without names.
func (l *layout) findCoordinates() error {
	if l.basis = coord.Named; l.column[heading.Pair] != absent {
		return nil
	}
	lats, lngs := l.candidates(heading.Lat), l.candidates(heading.Lng)
	isChosen := l.column[heading.Lat] != absent || l.column[heading.Lng] != absent
	hasAxes := len(lats) > 0 && len(lngs) > 0
	var pairs []int
	if !isChosen && (!hasAxes || l.meanings[lats[0]].Rank[heading.Lat] > 1 || !l.holdsDegrees(lats[0])) {
		pairs = l.candidates(heading.Pair)
	}
	switch {
	case len(pairs) > 0 && (!hasAxes || !l.holdsDegrees(lats[0])):
		return l.take(heading.Pair, pairs)
	case len(pairs) > 0 && !l.repeats(pairs[0], lats[0]): // a "Breite" may be a width
		return fmt.Errorf("both %s and %s could hold the place; choose with --columns lat=%d,lng=%d or --columns point=%d",
			l.label(lats[0]), l.label(pairs[0]), lats[0]+1, lngs[0]+1, pairs[0]+1)
	case hasAxes:
		return cmp.Or(l.take(heading.Lat, lats), l.take(heading.Lng, lngs))
	}
	bare := l.columnsWhere(func(column int) bool { return l.mostly(column, isFineAngle) })
	if len(l.headings) == 2 && l.mostly(0, isAngle) && l.mostly(1, isAngle) {
		bare = []int{0, 1}
	}
	if len(bare) == 2 && !isChosen && (l.headerLine == 0 || l.options.Order != "") {
		l.column[heading.Lat], l.column[heading.Lng], l.basis = bare[0], bare[1], coord.Bare
		return nil
	}
	return l.noCoordinates(len(lats) > 0)
}

// repeats reports whether a column of pairs holds the angles of another.
func (l *layout) repeats(pairs, angles int) bool {
	const closeDegrees = 0.02
	return slices.ContainsFunc(l.sample[:min(len(l.sample), probeRows)], func(row table.Row) bool {
		pair, noPair := anyDialect().Pair(row.Cell(pairs))
		angle, noAngle := anyDialect().Angle(row.Cell(angles))
		return noPair == nil && noAngle == nil && min(math.Abs(pair.A-angle.Degrees), math.Abs(pair.B-angle.Degrees)) < closeDegrees
	})
}

func (l *layout) holdsDegrees(column int) bool {
	return l.mostly(column, func(cell []byte) bool {
		angle, err := anyDialect().Angle(cell)
		return err == nil && math.Abs(angle.Degrees) <= maxDegrees
	})
}

func (l *layout) noCoordinates(hasLat bool) error {
	missing := heading.Lat
	if hasLat {
		missing = heading.Lng
	}
	if slices.ContainsFunc(l.headings, projectedHeading.MatchString) {
		return fmt.Errorf("the columns %s hold %s", l.describe(), projectedAdvice)
	}
	return fmt.Errorf("found no column for %s among %s; name the columns with %s. Addresses alone cannot be imported", missing, l.describe(), columnsForm)
}

// candidates returns the columns that fit a role best.
func (l *layout) candidates(role heading.Role) []int {
	if l.column[role] != absent {
		return []int{l.column[role]}
	}
	fitting := l.columnsWhere(func(column int) bool {
		return l.chosen[role] == "" && !slices.Contains(l.column[:], column) && l.fits(role, column)
	})
	fitting = keepBest(fitting, func(column int) int { return -min(1, len(l.values(column))) })
	if role == heading.Lat || role == heading.Lng {
		fitting = keepBest(fitting, func(column int) int { return rankOf(l.holdsDegrees(column)) })
	}
	if role == heading.Lat || role == heading.Lng || role == heading.Pair {
		fitting = keepBest(fitting, l.datumRank)
	}
	return keepBest(fitting, func(column int) int { return cmp.Or(l.meanings[column].Rank[role], heading.Loose) })
}

func rankOf(isBetter bool) int {
	if isBetter {
		return 0
	}
	return 1
}

func (l *layout) fits(role heading.Role, column int) bool {
	rank := l.meanings[column].Rank[role]
	switch {
	case role == heading.Pair:
		return rank > 0 && l.mostly(column, func(cell []byte) bool { return isPair(cell) && !isAngle(cell) }) || l.mostly(column, isFinePair)
	case role == heading.System: // "Datum" is also German for a date
		return rank > 0 && l.mostly(column, func(cell []byte) bool { return heading.DatumOf(string(cell)) != nil && !dateForm.Match(cell) })
	case rank == heading.Loose:
		return l.mostly(column, isAngle)
	}
	return rank > 0
}

func keepBest(columns []int, rank func(column int) int) (best []int) {
	var lowest int
	for _, column := range columns {
		if r := rank(column); len(best) == 0 || r < lowest {
			best, lowest = []int{column}, r
		} else if r == lowest {
			best = append(best, column)
		}
	}
	return best
}

// take asks which column is meant, unless they all hold the same.
func (l *layout) take(role heading.Role, columns []int) error {
	for _, other := range columns {
		if other != columns[0] && (len(l.sample) >= maxSampleRows || !l.sameColumns(columns[0], other)) {
			return fmt.Errorf("both %s and %s could be the %s; choose with --columns %[3]s=%d", l.label(columns[0]), l.label(other), role, columns[0]+1)
		}
		l.column[role] = columns[0]
	}
	return nil
}

func (l *layout) sameColumns(a, b int) bool {
	for _, row := range l.sample {
		if !bytes.Equal(row.Cell(a), row.Cell(b)) {
			return false
		}
	}
	return true
}
