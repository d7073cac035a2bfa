package places

import (
	"bufio"
	"bytes"
	"cmp"
	"strings"
	"unicode"

	"github.com/redrain/redrain/admin/internal/action"
	"github.com/redrain/redrain/admin/internal/console/page"
	"github.com/redrain/redrain/admin/internal/uploads"
	"github.com/redrain/redrain/internal/table"
	"github.com/redrain/redrain/poi"
)

// lastReading returns how a set's last file was read. It is empty for a new set.
func lastReading(v *page.Visit, set string) (poi.Reading, error) {
	found, err := v.Places.Set(v.Ctx, v.Actor, action.Ref{ID: set})
	return found.Reading, action.UnlessRefused(err, action.CodeNotFound)
}

// readAlike fills in what the upload form does not ask for, and a datum that was left open.
func readAlike(s uploads.UploadSettings, last poi.Reading) uploads.UploadSettings {
	s.Datum, s.Columns, s.Order, s.Sheet, s.Encoding = cmp.Or(s.Datum, last.Datum), last.Columns, last.Order, last.Sheet, last.Encoding
	s.Attributes, s.Where = last.Attributes, last.Where
	return s
}

// peekedBytes is more than the first block by which an encoding is told.
const peekedBytes = 128 << 10

// needsNoEncoding reports whether a file starts as Unicode, which the encoding of an earlier one would garble.
// Plain ASCII tells nothing of what follows it, but zeros are a sign of UTF-16.
func needsNoEncoding(file *bufio.Reader) bool {
	start, _ := file.Peek(peekedBytes) // a read error shows again when the file is saved
	beyondASCII := bytes.ContainsFunc(start, func(r rune) bool { return r == 0 || r > unicode.MaxASCII })
	return beyondASCII && table.Samples(bytes.NewReader(start), "") == nil
}

// describeReading lists the settings that the upload form has no field for, under the labels that they have after the check.
func describeReading(v *page.Visit, r poi.Reading) (lines page.Options) {
	add := func(label string, parts ...string) {
		if text := strings.Join(parts, " · "); text != "" {
			lines = append(lines, page.NewOption(text, label))
		}
	}
	columns := settingsForm(uploads.UploadSettings{Columns: r.Columns})
	for _, role := range columnRoles() {
		add(roleLabels(v).Label(role), page.OptionsOf("-", v.T("no column")).Label(columns.Get("column-"+role)))
	}
	if r.Attributes != "" {
		add(v.T("Attributes"), action.DescribeAll(strings.Split(r.Attributes, ","), func(entry string) string { return attributeLabel(v, entry) })...)
	}
	add(v.T("Take only some rows"), r.Where...)
	add(v.T("Order of coordinates"), page.OptionsOf("lat,lng", v.T("Latitude first"), "lng,lat", v.T("Longitude first")).Label(r.Order))
	add(v.T("Sheet"), r.Sheet)
	add(v.T("Text encoding"), r.Encoding)
	return lines
}
