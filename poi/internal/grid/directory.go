package grid

import (
	"encoding/binary"

	"github.com/redrain/redrain/cache"
)

// directory collects the rows and fences of sorted entries: a quarter of a byte for each.
type directory struct {
	entries           uint32
	firstRow, nextRow uint32
	rowStarts, fences []byte
}

func (d *directory) add(row, column uint32) {
	if d.entries == 0 {
		d.firstRow, d.nextRow = row, row
	}
	for ; d.nextRow <= row; d.nextRow++ {
		d.rowStarts = binary.LittleEndian.AppendUint32(d.rowStarts, d.entries)
	}
	if d.entries%fenceEvery == 0 {
		d.fences = binary.LittleEndian.AppendUint32(d.fences, column)
	}
	d.entries++
}

func (d *directory) write(out *cache.SegmentWriter) error {
	if _, err := out.Section(fencesSection).Write(d.fences); err != nil {
		return err
	}
	rows := append(binary.LittleEndian.AppendUint32(nil, d.firstRow), d.rowStarts...)
	_, err := out.Section(rowsSection).Write(binary.LittleEndian.AppendUint32(rows, d.entries))
	return err
}
