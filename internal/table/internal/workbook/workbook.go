// Package workbook reads the cells of an XLSX file as text.
//
// A number comes as it is stored and not as it is shown, unless its format only
// pads it with zeros. A damaged or oversized workbook is refused before any row
// is read.
package workbook

import (
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"

	"github.com/xuri/excelize/v2"
)

// Workbook is an open XLSX file. It must be closed.
type Workbook struct {
	file   *excelize.File
	survey *survey
}

// Sheet is one tab of a workbook.
type Sheet struct {
	Name   string
	Hidden bool
}

// Open reads a ZIP archive, which needs scratch files since its index is at its end.
func Open(archive io.Reader, scratchDir string) (_ *Workbook, err error) {
	spool, err := os.CreateTemp(scratchDir, "workbook-*.xlsx")
	if err != nil {
		return nil, fmt.Errorf("make a scratch copy of the workbook: %w", err)
	}
	defer func() { err = errors.Join(err, spool.Close(), os.Remove(spool.Name())) }()
	size, err := io.Copy(spool, io.LimitReader(archive, maxPackedBytes+1))
	if err != nil {
		return nil, fmt.Errorf("read the file: %w", err)
	}
	w := &Workbook{}
	if w.survey, err = surveyArchive(spool, size); err != nil {
		return nil, err
	}
	if w.file, err = excelize.OpenFile(spool.Name(), excelize.Options{TmpDir: scratchDir, UnzipSizeLimit: maxUnpackedBytes}); err != nil {
		if w.file != nil {
			err = errors.Join(err, w.Close())
		}
		return nil, damaged(err)
	}
	w.dropNumberFormats()
	return w, nil
}

func damaged(cause error) error {
	return fmt.Errorf("the workbook is damaged or cut short (%w); copy it again, or open it in Excel and save it anew", cause)
}

// zeroPadding matches formats such as 00000, 000\-000 and "S"0000.
var zeroPadding = regexp.MustCompile(`^(?:"[^"]*"|\\.|[-# ])*00(?:"[^"]*"|\\.|[-0 ]|_.)*(?:;.*)?$`)

// dropNumberFormats changes only our copy in memory.
func (w *Workbook) dropNumberFormats() {
	const noFormat = -1 // even General would round
	styles := w.file.Styles
	if styles == nil || styles.CellXfs == nil {
		return
	}
	pads := map[int]bool{}
	if styles.NumFmts != nil {
		for _, format := range styles.NumFmts.NumFmt {
			pads[format.NumFmtID] = zeroPadding.MatchString(format.FormatCode)
		}
	}
	for i := range styles.CellXfs.Xf {
		if style := &styles.CellXfs.Xf[i]; style.NumFmtID == nil || !pads[*style.NumFmtID] || w.survey.inexactStyles[i] {
			style.NumFmtID = new(noFormat)
		}
	}
}

// Sheets lists the tabs from left to right.
func (w *Workbook) Sheets() (sheets []Sheet) {
	for _, sheet := range w.file.WorkBook.Sheets.Sheet {
		sheets = append(sheets, Sheet{Name: sheet.Name, Hidden: sheet.State != "" && sheet.State != "visible"})
	}
	return sheets
}

// UnsavedFormulas counts the formulas that come without a value, and so read as empty.
func (w *Workbook) UnsavedFormulas() int { return w.survey.unsavedFormulas }

// Close removes the scratch files.
func (w *Workbook) Close() error { return w.file.Close() }
