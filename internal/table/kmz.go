package table

import (
	"bufio"
	"errors"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/klauspost/compress/zip"

	"github.com/redrain/redrain/internal/message"
	"github.com/redrain/redrain/internal/table/internal/zipfile"
)

// kmz is an archive with KML files in it. All of them are read, since GDAL
// writes one for each layer, and a doc.kml that only links to those.
type kmz struct {
	archive *zipfile.Archive
	unread  []*zip.File
	names   map[string]bool // of all its KML files, without their folders
	others  []string        // the names of its files that may hold places too
	part    io.ReadCloser   // the one being read
}

// findKMZ returns nil for an archive of another kind.
func findKMZ(archive *zipfile.Archive) *kmz {
	k := &kmz{archive: archive, names: map[string]bool{}}
	for _, part := range archive.Parts {
		switch name := path.Base(zipfile.PartName(part.Name)); {
		case name == "[content_types].xml": // of an Office document
			return nil
		case strings.HasPrefix(name, "._"): // macOS adds such a twin to each file
		case path.Ext(name) == ".kml":
			k.unread, k.names[name] = append(k.unread, part), true
		case slices.Contains([]string{".kmz", ".gpx", ".csv", ".xlsx", ".geojson", ".shp"}, path.Ext(name)):
			k.others = append(k.others, part.Name)
		}
	}
	if len(k.unread) == 0 {
		return nil
	}
	return k
}

func (f *File) openKMZ() error {
	left := uint64(zipfile.MaxUnpackedBytes)
	for _, part := range f.kmz.unread {
		if part.UncompressedSize64 > left {
			return zipfile.ErrTooLarge
		}
		left -= part.UncompressedSize64
	}
	if count := len(f.kmz.unread); count > 1 {
		f.warnings = append(f.warnings, message.New("file:several_kml", "the archive holds %d KML files, and all of them were read", count))
	}
	if others := f.kmz.others; len(others) > 0 {
		f.warnings = append(f.warnings, message.New("file:other_parts", "only the archive's KML was read, and other files were left out, %d in all, such as %s; unpack it, and import those too",
			len(others), Quote([]byte(others[0]))))
	}
	_, err := f.NextText()
	return err
}

// NextText moves Text to the next KML file in a KMZ file, and reports whether there is one.
func (f *File) NextText() (found bool, err error) {
	k := f.kmz
	if k == nil || len(k.unread) == 0 {
		return false, nil
	}
	if k.part != nil {
		f.warnings = f.Warnings()
		k.part.Close()
	}
	if k.part, err = k.unread[0].Open(); err != nil {
		return false, zipfile.Damaged(err)
	}
	k.unread = k.unread[1:]
	err = f.openText(bufio.NewReaderSize(&partReader{from: k.part}, sampleBytes))
	f.form.Format = "kmz"
	return err == nil, err
}

// Holds reports whether a link leads to one of a KMZ file's own KML files.
func (f *File) Holds(link string) bool {
	return f.kmz != nil && !strings.Contains(link, ":") && f.kmz.names[path.Base(zipfile.PartName(link))]
}

func (k *kmz) close() error {
	if k.part != nil {
		k.part.Close()
	}
	return k.archive.Close()
}

// partReader explains an error of unpacking, and repeats it, since a look ahead may meet it first.
type partReader struct {
	from io.Reader
	err  error
}

func (r *partReader) Read(p []byte) (n int, err error) {
	if r.err == nil {
		if n, r.err = r.from.Read(p); r.err != nil && !errors.Is(r.err, io.EOF) {
			r.err = zipfile.Damaged(r.err)
		}
	}
	return n, r.err
}
