package grid

import (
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
	start, rowEnd := g.seek(row, span.First)
	if span.Last < span.First {
		return Run{}
	}
	// Most runs end within a few steps. The fences find the end of a long one.
	near := min(start+2*fenceEvery, rowEnd)
	end := g.step(row, start, near, span.Last+1)
	if end == near {
		end = g.step(row, g.leap(near, rowEnd, span.Last+1), rowEnd, span.Last+1)
	}
	return Run{data: g.entries[start*entryBytes : end*entryBytes], southE7: row.SouthE7()}
}

// GroupRun returns the entries of one group in one cell.
func (g *Grid) GroupRun(row geo.Row, column int, group Group) Run {
	cell := g.Run(row, geo.Span{First: column, Last: column})
	start := sort.Search(cell.Len(), func(i int) bool { return cell.Group(i) >= group })
	end := start + sort.Search(cell.Len()-start, func(i int) bool { return cell.Group(start+i) > group })
	return Run{data: cell.data[start*entryBytes : end*entryBytes], southE7: cell.southE7}
}

// seek returns a row's first entry that is not west of column, and the row's end.
func (g *Grid) seek(row geo.Row, column int) (start, rowEnd int) {
	i := row.Number - g.firstRow
	if i < 0 || i+1 >= g.rowStarts.len() {
		return 0, 0
	}
	rowEnd = g.rowStarts.at(i + 1)
	return g.step(row, g.leap(g.rowStarts.at(i), rowEnd, column), rowEnd, column), rowEnd
}

// Touch loads the memory where a span's entries start, and returns a byte that
// means nothing. The processor waits for the loads of many rows at once.
func (g *Grid) Touch(row geo.Row, span geo.Span) (sum byte) {
	const lineBytes, lines = 64, 6
	i := row.Number - g.firstRow
	if i < 0 || i+1 >= g.rowStarts.len() {
		return 0
	}
	start := g.leap(g.rowStarts.at(i), g.rowStarts.at(i+1), span.First) * entryBytes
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
