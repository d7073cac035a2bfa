package poi

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/redrain/redrain/poi/internal/poifile"
)

const (
	badRowsShown = 20
	mendOrSkip   = "mend the rows, or leave them out with --skip-invalid"
)

// badRows counts a file's faults, and keeps those on its first lines in
// whatever order they are found.
type badRows struct {
	count int64
	first []poifile.BadRow
}

func (b *badRows) add(row poifile.BadRow) {
	b.count++
	at, _ := slices.BinarySearchFunc(b.first, row, func(x, y poifile.BadRow) int { return cmp.Compare(x.Line, y.Line) })
	b.first = slices.Insert(b.first, at, row)
	b.first = b.first[:min(len(b.first), badRowsShown)]
}

func (b *badRows) clone() badRows { return badRows{b.count, slices.Clone(b.first)} }

func (b *badRows) lines(prefix string) (lines []string) {
	for _, row := range b.first {
		lines = append(lines, prefix+row.Error())
	}
	if more := b.count - int64(len(b.first)); more > 0 {
		lines = append(lines, prefix+plural(more, "more row"))
	}
	return lines
}

func (b *badRows) refusal(summary, advice string) error {
	return fmt.Errorf("%s, so nothing was imported; %s:\n%s", summary, advice, strings.Join(b.lines("  "), "\n"))
}

func plural(count int64, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}
