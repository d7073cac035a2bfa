package grid

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"sort"

	"github.com/redrain/redrain/cache"
	"github.com/redrain/redrain/geo"
)

const (
	membersSection = "members"
	entriesSection = "entries"
	fencesSection  = "fences"
	rowsSection    = "rows"

	summariesSection   = "summaries"
	summaryRowsSection = "summary-rows"

	// fenceEvery is how many entries share one fence, the column of their first.
	fenceEvery = 16
)

// Member is a set as it was when a grid was built.
type Member struct {
	Set    string `json:"set"`
	Table  string `json:"table"` // the hash of its segment, to which offsets refer
	Points int64  `json:"points"`
}

// Grid is an open segment. It is safe for concurrent use.
type Grid struct {
	Members   []Member
	entries   []byte
	fences    numbers
	firstRow  int
	rowStarts numbers // each row's first entry, and last the number of entries

	summaries     []byte
	summaryStarts numbers // likewise for the summaries' records
}

// numbers is an array of little-endian uint32.
type numbers []byte

func (n numbers) len() int     { return len(n) / 4 }
func (n numbers) at(i int) int { return int(binary.LittleEndian.Uint32(n[4*i:])) }

// Open opens a segment that a [Builder] filled.
func Open(segment *cache.Segment) (*Grid, error) {
	g := &Grid{entries: segment.Section(entriesSection), fences: segment.Section(fencesSection)}
	if err := json.Unmarshal(segment.Section(membersSection), &g.Members); err != nil {
		return nil, fmt.Errorf("read the grid's sets: %w", err)
	}
	rows, count := numbers(segment.Section(rowsSection)), len(g.entries)/entryBytes
	if rows.len() < 2 || rows.at(rows.len()-1) != count || g.fences.len() != fencesBefore(count) {
		return nil, errors.New("the grid's directory does not match its entries")
	}
	g.firstRow, g.rowStarts = rows.at(0), rows[4:]
	g.summaries, g.summaryStarts = segment.Section(summariesSection), segment.Section(summaryRowsSection)
	if g.summaryStarts.len() != g.rowStarts.len() {
		return nil, errors.New("the grid's summaries do not match its rows")
	}
	return g, nil
}

// Run returns the entries of a span of cells.
func (g *Grid) Run(row geo.Row, span geo.Span) Run {
	rowStart, rowEnd := g.rowBounds(row)
	if span.Last < span.First {
		return Run{}
	}
	start := g.step(row, g.leap(rowStart, rowEnd, span.First), rowEnd, span.First)
	// Most runs end within a few steps. The fences find the end of a long one.
	near := min(start+2*fenceEvery, rowEnd)
	end := g.step(row, start, near, span.Last+1)
	if end == near {
		end = g.step(row, g.leap(near, rowEnd, span.Last+1), rowEnd, span.Last+1)
	}
	return Run{data: g.entries[start*entryBytes : end*entryBytes], southE7: row.SouthE7()}
}

// GroupRun returns the entries of one group in one cell. It reads few others,
// since in a crowded cell each is a wait for memory.
func (g *Grid) GroupRun(row geo.Row, column int, group Group) Run {
	rowStart, rowEnd := g.rowBounds(row)
	from := g.leap(rowStart, rowEnd, column)
	to := min(g.leap(from, rowEnd, column+1)+fenceEvery, rowEnd)
	compare := func(i int) int {
		entry := g.entries[i*entryBytes:]
		return cmp.Or(cmp.Compare(row.Column(longitudeOf(entry)), column), cmp.Compare(groupOf(entry), group))
	}
	start := from + sort.Search(to-from, func(i int) bool { return compare(from+i) >= 0 })
	end := start + sort.Search(to-start, func(i int) bool { return compare(start+i) > 0 })
	return Run{data: g.entries[start*entryBytes : end*entryBytes], southE7: row.SouthE7()}
}

// rowBounds returns a row's first entry and the one after its last.
func (g *Grid) rowBounds(row geo.Row) (start, end int) {
	i := row.Number - g.firstRow
	if i < 0 || i+1 >= g.rowStarts.len() {
		return 0, 0
	}
	return g.rowStarts.at(i), g.rowStarts.at(i + 1)
}

// Touch loads the memory where a span's entries start, and returns a byte that
// means nothing. The processor waits for the loads of many rows at once.
func (g *Grid) Touch(row geo.Row, span geo.Span) (sum byte) {
	const lineBytes, lines = 64, 6
	rowStart, rowEnd := g.rowBounds(row)
	start := g.leap(rowStart, rowEnd, span.First) * entryBytes
	for at := start; at < min(start+lines*lineBytes, len(g.entries)); at += lineBytes {
		sum += g.entries[at]
	}
	return sum
}

// leap bisects the fences among entries [from, to) for the last one west of column.
func (g *Grid) leap(from, to, column int) int {
	for low, high := fencesBefore(from), fencesBefore(to); low < high; {
		if middle := (low + high) / 2; g.fences.at(middle) < column {
			from, low = middle*fenceEvery, middle+1
		} else {
			high = middle
		}
	}
	return from
}

// step returns the first of entries [from, to) that is not west of column, or to.
func (g *Grid) step(row geo.Row, from, to, column int) int {
	for from < to && row.Column(longitudeOf(g.entries[from*entryBytes:])) < column {
		from++
	}
	return from
}

func fencesBefore(entry int) int { return (entry + fenceEvery - 1) / fenceEvery }
