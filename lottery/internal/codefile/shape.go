package codefile

import (
	"unicode"
	"unicode/utf8"

	"github.com/redrain/redrain/internal/table"
)

// shape is what a cell is made of. The codes of a list share one, which a title
// or a heading seldom has.
type shape struct {
	size                int // 0 where codes differ in it
	prose, lower, digit bool
}

func shapeOf(cell []byte) shape {
	s := shape{size: len(cell)}
	for _, r := range string(cell) {
		s.prose = s.prose || r == ' ' || r >= utf8.RuneSelf && unicode.IsLetter(r)
		s.lower = s.lower || unicode.IsLower(r)
		s.digit = s.digit || unicode.IsDigit(r)
	}
	return s
}

// usualShape is the shape of most of a column's cells.
func usualShape(rows []table.Row, column int) (usual shape) {
	var prose, lower, digit int
	sizes := map[int]int{}
	count := func(n *int, has bool) {
		if has {
			*n++
		}
	}
	for _, row := range rows {
		s := shapeOf(row.Cell(column))
		count(&prose, s.prose)
		count(&lower, s.lower)
		count(&digit, s.digit)
		if sizes[s.size]++; sizes[s.size] >= 3 && sizes[s.size]*4 >= len(rows)*3 {
			usual.size = s.size
		}
	}
	usual.prose, usual.lower, usual.digit = prose*2 > len(rows), lower*2 > len(rows), digit*2 > len(rows)
	return usual
}

// standsOutFrom says that a cell above the codes is surely none of them.
func (s shape) standsOutFrom(codes shape) bool {
	otherSize, word := codes.size > 0 && s.size != codes.size, !s.digit
	return s.prose && (!codes.prose || word && codes.digit) ||
		s.lower && !codes.lower && (word || otherSize) ||
		word && otherSize
}
