package codefile

import (
	"bytes"
	"fmt"
	"slices"
	"unicode"

	"github.com/redrain/redrain/internal/table"
)

// whyNoCode gives "" for a row that should hold a code.
func (at layout) whyNoCode(row table.Row) string {
	cell, label := row.Cell(at.column), row.Cells[firstFilled(row)]
	switch code := shapeOf(cell); {
	case at.heading != nil && bytes.Equal(cell, at.heading):
		return "repeats the header"
	case mayBeLabel(label) && totals.Match(label) && (bytes.Equal(label, cell) || len(bytes.Trim(cell, digits+".,")) == 0):
		return "is a totals row"
	case code.size > 0 && !bytes.ContainsFunc(cell, isLetterOrDigit) && cell[0] != '#':
		return "holds no letter or digit"
	case code.size == 0 && row.Line == at.unitsLine && !bytes.ContainsAny(bytes.Join(row.Cells, nil), digits):
		return "looks like a second line of the header"
	case at.noProse && code.prose && isSentence(cell), code.size == 0 && row.Filled() == 1 && shapeOf(label).prose:
		return "looks like a remark; if it is a code, name its column with --column"
	}
	return ""
}

func isSentence(cell []byte) bool {
	return len(cell) <= maxCodeBytes && bytes.ContainsAny(cell, " :：，。；（")
}

// mayBeLabel spares most codes the search for a totals label.
func mayBeLabel(cell []byte) bool {
	s := shapeOf(cell)
	return s.prose || !s.digit || bytes.ContainsAny(cell, ":：")
}

func isLetterOrDigit(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func firstFilled(row table.Row) int {
	return slices.IndexFunc(row.Cells, func(cell []byte) bool { return len(cell) > 0 })
}

func leftOut(row table.Row, reason string) string {
	return fmt.Sprintf("left out line %d: %s %s", row.Line, table.Quote(row.Cells[firstFilled(row)]), reason)
}
