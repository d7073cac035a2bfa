package workbook

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
)

const (
	maxPackedBytes   = 256 << 20
	maxUnpackedBytes = 1 << 30
	maxPartBytes     = 32 << 20 // of a part that is parsed whole, such as the styles
	maxParts         = 10_000
)

var errTooLarge = fmt.Errorf("the workbook is larger than %d MiB, or unpacks to more than %d GiB; save the sheet as CSV", maxPackedBytes>>20, maxUnpackedBytes>>30)

func surveyArchive(file io.ReaderAt, size int64) (*survey, error) {
	if size > maxPackedBytes {
		return nil, errTooLarge
	}
	archive, err := zip.NewReader(file, size)
	if err != nil {
		return nil, damaged(err)
	}
	if err := checkKind(archive.File); err != nil {
		return nil, err
	}
	if err := checkSizes(archive.File); err != nil {
		return nil, err
	}
	s := &survey{rounded: map[float64]bool{}, inexactStyles: map[int]bool{}}
	for _, part := range archive.File {
		if holdsCells(part) {
			if err := s.read(part); err != nil {
				return nil, damaged(err)
			}
		}
	}
	return s, nil
}

func nameOf(part *zip.File) string { return strings.ToLower(strings.ReplaceAll(part.Name, `\`, "/")) }

func holdsCells(part *zip.File) bool {
	name := nameOf(part)
	return path.Ext(name) == ".xml" && (path.Dir(name) == "xl/worksheets" || name == "xl/sharedstrings.xml")
}

func checkKind(parts []*zip.File) error {
	has := func(suffix string) bool {
		return slices.ContainsFunc(parts, func(part *zip.File) bool { return strings.HasSuffix(nameOf(part), suffix) })
	}
	switch {
	case has("xl/workbook.bin"):
		return errors.New("the file is a binary Excel workbook (.xlsb); save it as .xlsx or CSV")
	case has("[content_types].xml") && slices.ContainsFunc(parts, holdsCells):
		return nil
	case has("[content_types].xml"):
		return errors.New("the file is an Office document without sheets; paste the table into Excel, and save it as .xlsx or CSV")
	case has("mimetype") && has("content.xml"):
		return errors.New("the file is an OpenDocument file (.ods); save it as .xlsx or CSV")
	case has(".iwa"), has("index.zip"):
		return errors.New("the file is an Apple Numbers document; export it as .xlsx or CSV")
	}
	return errors.New("the file is a ZIP archive; unpack it, and import the file inside")
}

// checkSizes can trust the index, since archive/zip unpacks no more than it states.
func checkSizes(parts []*zip.File) error {
	var total uint64
	for _, part := range parts {
		limit := uint64(maxPartBytes)
		if holdsCells(part) {
			limit = maxUnpackedBytes
		}
		if total += part.UncompressedSize64; part.UncompressedSize64 > limit || total > maxUnpackedBytes || len(parts) > maxParts {
			return errTooLarge
		}
	}
	return nil
}
