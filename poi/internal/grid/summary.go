package grid

import (
	"encoding/binary"
	"maps"
	"math"
	"slices"
	"sort"

	"github.com/redrain/redrain/geo"
)

// A strip is StripCells cells of one row. A crowded strip has a summary, which
// lists for each group the cells that hold its entries. With that, a search
// passes over a million points that are not live without reading one.
const (
	StripCells = 64

	summaryRecordBytes = 16
	groupBits          = 16 + chainBits
	stripBits          = 12
	// A strip gets a summary if it has crowdedEntries for each of its groups, which
	// then costs at most a byte a point. It also gets one if it has packedEntries in
	// all, since those are too many to pass one by one.
	crowdedEntries, packedEntries = 16, 4096
)

// Summary lists the groups of one strip.
type Summary []byte

// Len returns the number of groups. It is 0 for a strip that is not crowded.
func (s Summary) Len() int { return len(s) / summaryRecordBytes }

// At returns a group, and a bit for each cell that holds some of it. Bit 0 is the westernmost.
func (s Summary) At(i int) (group Group, cells uint64) {
	record := s[i*summaryRecordBytes:][:summaryRecordBytes]
	return Group(binary.LittleEndian.Uint64(record) & (1<<groupBits - 1)), binary.LittleEndian.Uint64(record[8:])
}

// Seek returns the first record at or after from whose member is not below the one given.
func (s Summary) Seek(from int, member uint16) int {
	return from + sort.Search(s.Len()-from, func(i int) bool {
		group, _ := s.At(from + i)
		return group.Member() >= member
	})
}

// FullestCell returns how many entries, of all groups, the strip's fullest cell has, up to 65,535.
func (s Summary) FullestCell() int {
	return int(binary.LittleEndian.Uint64(s) >> (groupBits + stripBits))
}

func (s Summary) stripAt(i int) int {
	return int(binary.LittleEndian.Uint64(s[i*summaryRecordBytes:]) >> groupBits & (1<<stripBits - 1))
}

// Summary returns that of a row's strip, counted from 0 at 180°.
func (g *Grid) Summary(row geo.Row, strip int) Summary {
	i := row.Number - g.firstRow
	if i < 0 || i+1 >= g.summaryStarts.len() {
		return nil
	}
	inRow := Summary(g.summaries[g.summaryStarts.at(i)*summaryRecordBytes : g.summaryStarts.at(i+1)*summaryRecordBytes])
	start := sort.Search(inRow.Len(), func(i int) bool { return inRow.stripAt(i) >= strip })
	end := sort.Search(inRow.Len(), func(i int) bool { return inRow.stripAt(i) > strip })
	return inRow[start*summaryRecordBytes : max(start, end)*summaryRecordBytes]
}

// summarizer collects the summaries of sorted entries.
type summarizer struct {
	data []byte

	strip   uint32
	entries int
	inCell  [StripCells]int
	cells   map[Group]uint64
}

func (s *summarizer) add(column uint32, group Group) {
	if strip := column / StripCells; strip != s.strip {
		s.endStrip()
		s.strip = strip
	}
	s.entries++
	s.inCell[column%StripCells]++
	s.cells[group] |= 1 << (column % StripCells)
}

func (s *summarizer) endStrip() {
	if s.entries == 0 { // as in each empty row, of which a grid may have 100,000
		return
	}
	if s.entries >= min(crowdedEntries*len(s.cells), packedEntries) {
		strip := uint64(min(slices.Max(s.inCell[:]), math.MaxUint16))<<stripBits | uint64(s.strip)
		for _, group := range slices.Sorted(maps.Keys(s.cells)) {
			s.data = binary.LittleEndian.AppendUint64(s.data, strip<<groupBits|uint64(group))
			s.data = binary.LittleEndian.AppendUint64(s.data, s.cells[group])
		}
	}
	s.entries, s.inCell = 0, [StripCells]int{}
	clear(s.cells)
}
