package workbook

import (
	"errors"
	"fmt"
)

// Each limit bounds memory or time, and lies beyond what Excel writes.
const (
	maxPackedBytes   = 256 << 20
	maxUnpackedBytes = 1 << 30  // of all parts that are read
	maxPartBytes     = 32 << 20 // of a part that holds no cells, such as the styles
	maxParts         = 10_000
	maxIndexBytes    = 4 << 20 // of the archive's list of parts, which is kept whole

	maxDepth    = 64
	maxTagBytes = 4 << 20

	maxSheets        = 10_000
	maxNameBytes     = 255 // of a sheet's name, or of the id that leads to its part
	maxStyles        = 1_000_000
	maxNumberFormats = 65_536
	maxSharedStrings = 20_000_000

	maxRows     = 1 << 20
	maxColumns  = 1 << 14
	maxRowBytes = 1 << 20
	// A few bytes of XML can stand for a long shared string, or for a row of 16,384 cells.
	maxTextBytes = 4 << 30
	maxCells     = 250_000_000
)

var (
	errTooLarge     = fmt.Errorf("the workbook is larger than %d MiB, or unpacks to more than %d GiB; save the sheet as CSV", maxPackedBytes>>20, maxUnpackedBytes>>30)
	errTooManyParts = tooMany(maxParts, "parts")
	errLongCell     = errors.New("a cell is longer than Excel allows")
)

func tooMany(limit int, things string) error {
	return fmt.Errorf("the workbook has more than %d %s; save the sheet as CSV", limit, things)
}

func damaged(cause error) error {
	return fmt.Errorf("the workbook is damaged or cut short (%w); copy it again, or open it in Excel and save it anew", cause)
}
