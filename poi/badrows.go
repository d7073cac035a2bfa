package poi

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/redrain/redrain/internal/message"
)

const (
	badRowsShown = 20
	mendOrSkip   = "mend the rows, or leave them out with --skip-invalid"
)

// BadRow is a fault of one row of a file.
type BadRow struct {
	Unit      string `json:"unit"` // what Line counts: "line", or in JSON "feature"
	Line      int64  `json:"line"`
	StartLine int64  `json:"start_line,omitempty"` // of a feature, where it is known
	Column    string `json:"column"`               // empty if the row is wrong as a whole
	Value     string `json:"value"`
	Problem   string `json:"problem"` // with the value, and a way to mend it

	// Message is the Problem, with the code by which a page words it.
	Message message.Message `json:"-"`
}

// String returns the row and its problem on one line.
func (b BadRow) String() string {
	place := fmt.Sprintf("%s %d", b.Unit, b.Line)
	if b.StartLine > 0 {
		place += fmt.Sprintf(", line %d", b.StartLine)
	}
	if b.Column != "" {
		place += ", " + b.Column
	}
	return place + ": " + b.Problem
}

// InFile returns the line to open the file at, and what to look for there:
// the column, after a feature's number if that is not the line's.
func (b BadRow) InFile() (line int64, column string) {
	if b.StartLine == 0 {
		return b.Line, b.Column
	}
	return b.StartLine, strings.TrimSuffix(fmt.Sprintf("%s %d, %s", b.Unit, b.Line, b.Column), ", ")
}

// badRows counts a file's faults, and keeps those on its first lines in
// whatever order they are found.
type badRows struct {
	count int64
	first []BadRow
}

func (b *badRows) add(row BadRow) {
	b.count++
	at, _ := slices.BinarySearchFunc(b.first, row, func(x, y BadRow) int { return cmp.Compare(x.Line, y.Line) })
	b.first = slices.Insert(b.first, at, row)
	b.first = b.first[:min(len(b.first), badRowsShown)]
}

func (b *badRows) clone() badRows { return badRows{b.count, slices.Clone(b.first)} }

func (b *badRows) lines(prefix string) (lines []string) {
	for _, row := range b.first {
		lines = append(lines, prefix+row.String())
	}
	if more := b.count - int64(len(b.first)); more > 0 {
		lines = append(lines, prefix+plural(more, "more row")+"; --errors FILE lists all")
	}
	return lines
}

func (b *badRows) list(summary, advice string) error {
	return fmt.Errorf("%s, so nothing was imported; %s:\n%s", summary, advice, strings.Join(b.lines("  "), "\n"))
}

func plural(count int64, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}
