package table

import (
	"bytes"
	"cmp"
)

const sampleRows = 200

// separatorTrial is how the start of a file reads under one separator.
type separatorTrial struct {
	separator   byte
	headerWidth int // 0 if the caller recognised no header
	evenRows    int // rows that have the commonest width above 1
	numbers     int
	// cells that are not numbers, and those of them that stand in apostrophes
	texts, inApostrophes int
}

// findSeparator picks the one that splits the caller's header, and then the one
// under which most rows are equally wide. The comma loses a tie, since it also
// stands in numbers and addresses.
func findSeparator(start []byte, isHeader func(Row) bool) separatorTrial {
	best := trySeparator(start, ',', isHeader)
	for _, separator := range []byte{'|', ';', '\t'} {
		t := trySeparator(start, separator, isHeader)
		if t.evenRows > 0 && cmp.Or(min(t.headerWidth, 2)-min(best.headerWidth, 2), t.evenRows-best.evenRows, t.numbers-best.numbers) >= 0 {
			best = t
		}
	}
	return best
}

func trySeparator(data []byte, separator byte, isHeader func(Row) bool) separatorTrial {
	t, parser, widths := separatorTrial{separator: separator}, csvParser{separator: separator, quote: '"'}, map[int]int{}
	for line, rows := int64(1), 0; rows < sampleRows; line += parser.lines {
		advance, _, err := parser.split(data, true)
		if err != nil || advance == 0 {
			break
		}
		if data = data[advance:]; isBlank(parser.cells) {
			continue
		}
		rows++
		width := len(parser.cells)
		if widths[width]++; width > 1 {
			t.evenRows = max(t.evenRows, widths[width])
		}
		if t.headerWidth < 2 && isHeader != nil && isHeader(Row{Line: line, Cells: parser.cells}) {
			t.headerWidth = width
		}
		t.count(parser.cells)
	}
	return t
}

func (t *separatorTrial) count(cells [][]byte) {
	for _, cell := range cells {
		opens, closes := bytes.HasPrefix(cell, []byte("'")), bytes.HasSuffix(cell, []byte("'"))
		if opens && closes && len(cell) > 1 {
			t.inApostrophes++
		}
		if _, ok := Number(cell); ok {
			t.numbers++
		} else if len(cell) > 0 && opens == closes {
			t.texts++
		}
	}
}

// dialect takes apostrophes for quotation marks where most text stands in them.
func (t separatorTrial) dialect() csvParser {
	if t.inApostrophes > 1 && t.inApostrophes*3 >= t.texts*2 {
		return csvParser{separator: t.separator, quote: '\''}
	}
	return csvParser{separator: t.separator, quote: '"'}
}
