package workbook

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/klauspost/compress/zip"
)

var errNoSheets = errors.New("the file is an Office document without sheets; paste the table into Excel, and save it as .xlsx or CSV")

// archive is a workbook's ZIP file. A part costs nothing unless it is scanned.
type archive struct {
	parts map[string]*zip.File // by partName
	// These count a part each time that it is scanned, since many names can lead to the same bytes.
	packedBytes, unpackedBytes uint64
}

func openArchive(file io.ReaderAt, size int64) (*archive, error) {
	if size > maxPackedBytes {
		return nil, errTooLarge
	}
	source := &indexReader{file, maxIndexBytes}
	index, err := zip.NewReader(source, size)
	switch {
	case source.bytesLeft < 0 || err == nil && len(index.File) > maxParts:
		return nil, errTooManyParts
	case err != nil:
		return nil, damaged(err)
	}
	source.bytesLeft = math.MaxInt64
	a := &archive{parts: map[string]*zip.File{}}
	for _, part := range index.File {
		a.parts[partName(part.Name)] = part
	}
	return a, checkKind(index.File)
}

// indexReader stops package zip, which would keep a list of any length in memory.
type indexReader struct {
	file      io.ReaderAt
	bytesLeft int64
}

func (r *indexReader) ReadAt(p []byte, offset int64) (int, error) {
	if r.bytesLeft -= int64(len(p)); r.bytesLeft < 0 {
		return 0, errTooManyParts
	}
	return r.file.ReadAt(p, offset)
}

// partName makes the spellings of one name equal.
func partName(name string) string {
	return strings.TrimPrefix(strings.ToLower(strings.ReplaceAll(name, `\`, "/")), "/")
}

func checkKind(parts []*zip.File) error {
	has := func(suffix string) bool {
		return slices.ContainsFunc(parts, func(part *zip.File) bool { return strings.HasSuffix(partName(part.Name), suffix) })
	}
	switch {
	case has("xl/workbook.bin"):
		return errors.New("the file is a binary Excel workbook (.xlsb); save it as .xlsx or CSV")
	case has("[content_types].xml"):
		return nil
	case has("mimetype") && has("content.xml"):
		return errors.New("the file is an OpenDocument file (.ods); save it as .xlsx or CSV")
	case has(".iwa"), has("index.zip"):
		return errors.New("the file is an Apple Numbers document; export it as .xlsx or CSV")
	}
	return errors.New("the file is a ZIP archive; unpack it, and import the file inside")
}

func (a *archive) has(name string) bool { return a.parts[name] != nil }

// scan hands read the root element of a part, if there is one, and then checks
// the rest. It can trust the stated sizes, since package zip reads no further.
func (a *archive) scan(name string, maxBytes uint64, read func(*scanner)) error {
	part := a.parts[name]
	switch {
	case part == nil:
		return nil
	case part.UncompressedSize64 > maxUnpackedBytes-a.unpackedBytes || part.CompressedSize64 > maxPackedBytes-a.packedBytes:
		return errTooLarge
	case part.UncompressedSize64 > maxBytes:
		return fmt.Errorf("the workbook's part %.80q is larger than %d MiB; save the sheet as CSV", name, maxBytes>>20)
	}
	a.packedBytes, a.unpackedBytes = a.packedBytes+part.CompressedSize64, a.unpackedBytes+part.UncompressedSize64
	content, err := part.Open()
	if err != nil {
		return damaged(err)
	}
	defer content.Close()
	s := newScanner(content)
	if s.next(0) {
		read(s)
	}
	return s.finish()
}
