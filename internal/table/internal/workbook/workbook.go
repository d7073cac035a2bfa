// Package workbook reads the cells of an XLSX file as text.
//
// A number comes as it is stored and not as it is shown, unless its format only
// pads it with zeros. A damaged or oversized workbook is refused before any row
// is read.
//
// No part is held in memory whole. Those that cells depend on are scanned once,
// the filled cells go to a scratch file, and all other parts stay packed.
package workbook

import (
	"errors"
	"fmt"
	"io"
	"os"
)

// Workbook is an open XLSX file. It must be closed.
type Workbook struct {
	sheets          []Sheet
	places          map[string]place // by the sheet's name
	scratch         *scratch
	numbers         *numbers
	unsavedFormulas int
}

// Sheet is one tab of a workbook.
type Sheet struct {
	Name   string
	Hidden bool
}

// place is where a sheet's rows lie in the scratch file.
type place struct{ offset, length int64 }

// Open reads a ZIP archive, which needs scratch files since its index is at its end.
func Open(file io.Reader, scratchDir string) (*Workbook, error) {
	scratch, err := newScratch(scratchDir)
	if err != nil {
		return nil, err
	}
	w := &Workbook{scratch: scratch, places: map[string]place{}}
	if err := w.spool(file, scratchDir); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

func (w *Workbook) spool(file io.Reader, scratchDir string) (err error) {
	spool, err := os.CreateTemp(scratchDir, "workbook-*.xlsx")
	if err != nil {
		return scratchError(err)
	}
	defer func() { err = errors.Join(err, spool.Close(), os.Remove(spool.Name())) }()
	size, err := io.Copy(spool, io.LimitReader(file, maxPackedBytes+1))
	if err != nil {
		return fmt.Errorf("read the file: %w", err)
	}
	a, err := openArchive(spool, size)
	if err != nil {
		return err
	}
	return w.read(a)
}

func (w *Workbook) read(a *archive) error {
	parts, err := readContents(a)
	if err != nil {
		return err
	}
	if w.numbers, err = readStyles(a, parts.styles); err != nil {
		return err
	}
	copier := sheetCopier{out: w.scratch, numbers: w.numbers}
	if copier.sharedBounds, err = readSharedStrings(a, parts.sharedStrings, w.scratch); err != nil {
		return err
	}
	sharedBytes := w.scratch.size
	for i, sheet := range parts.sheets {
		if parts.sheetParts[i] == "" { // another sheet can still be chosen
			continue
		}
		start := w.scratch.size
		if err := a.scan(parts.sheetParts[i], maxUnpackedBytes, func(s *scanner) { copier.copySheet(s, sheet.Name) }); err != nil {
			return err
		}
		w.places[sheet.Name] = place{start, w.scratch.size - start}
	}
	w.sheets, w.unsavedFormulas = parts.sheets, copier.unsavedFormulas
	return w.scratch.finish(sharedBytes)
}

// Sheets lists the tabs from left to right.
func (w *Workbook) Sheets() []Sheet { return w.sheets }

// UnsavedFormulas counts the formulas that come without a value, and so read as empty.
func (w *Workbook) UnsavedFormulas() int { return w.unsavedFormulas }

// Close removes the scratch file.
func (w *Workbook) Close() error { return w.scratch.remove() }
