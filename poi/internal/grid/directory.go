package grid

import (
	"encoding/binary"
	"errors"

	"github.com/redrain/redrain/cache"
)

// directory collects the rows, fences and summaries of sorted entries.
type directory struct {
	entries                          uint32
	firstRow, nextRow                uint32
	rowStarts, summaryStarts, fences []byte
	summaries                        summarizer
}

func newDirectory() *directory { return &directory{summaries: summarizer{cells: map[Group]uint64{}}} }

func (d *directory) add(row, column uint32, group Group) {
	if d.entries == 0 {
		d.firstRow, d.nextRow = row, row
	}
	for ; d.nextRow <= row; d.nextRow++ {
		d.startRow()
	}
	if d.entries%fenceEvery == 0 {
		d.fences = binary.LittleEndian.AppendUint32(d.fences, column)
	}
	d.summaries.add(column, group)
	d.entries++
}

func (d *directory) startRow() {
	d.summaries.endStrip()
	d.rowStarts = binary.LittleEndian.AppendUint32(d.rowStarts, d.entries)
	d.summaryStarts = binary.LittleEndian.AppendUint32(d.summaryStarts, uint32(len(d.summaries.data)/presenceBytes))
}

func (d *directory) write(out *cache.SegmentWriter) error {
	d.startRow() // one past the last, which says where that ends
	section := func(name string, data []byte) error {
		_, err := out.Section(name).Write(data)
		return err
	}
	return errors.Join(
		section(fencesSection, d.fences),
		section(rowsSection, append(binary.LittleEndian.AppendUint32(nil, d.firstRow), d.rowStarts...)),
		section(summariesSection, d.summaries.data),
		section(summaryRowsSection, d.summaryStarts),
	)
}
