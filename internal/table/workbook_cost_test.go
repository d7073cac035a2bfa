package table

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"maps"
	"strings"
	"testing"
)

const (
	sheetPart, stringsPart, stylesPart = "xl/worksheets/sheet1.xml", "xl/sharedStrings.xml", "xl/styles.xml"
	bookPart, linksPart                = "xl/workbook.xml", "xl/_rels/workbook.xml.rels"

	namespaces = `xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main" xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"`
	sstStart   = "<sst " + namespaces + ">"
	oneRow     = `<row><c s="2"><v>7</v></c><c t="s"><v>0</v></c></row>`
)

type parts = map[string]string

// changed makes a workbook of oneRow, in which some parts are added or replaced.
func changed(t testing.TB, changes parts) string {
	all := partsWithRows(oneRow)
	maps.Copy(all, changes)
	return zipped(t, all)
}

func sheetOf(rows string) string { return "<worksheet><sheetData>" + rows + "</sheetData></worksheet>" }

func sheetList(sheets string) string {
	return `<workbook ` + namespaces + `><sheets>` + sheets + "</sheets></workbook>"
}

func stylesOf(count int, style string) string {
	return `<styleSheet ` + namespaces + `><numFmts><numFmt numFmtId="164" formatCode="00000"/></numFmts><cellXfs>` + strings.Repeat(style, count) + "</cellXfs></styleSheet>"
}

// numbered repeats a text with the numbers from 0.
func numbered(count int, format string) string {
	var all strings.Builder
	for i := range count {
		fmt.Fprintf(&all, format, i)
	}
	return all.String()
}

func emptyParts(count int, nameFormat string) parts {
	all := parts{}
	for i := range count {
		all[fmt.Sprintf(nameFormat, i)] = ""
	}
	return all
}

func TestCostlyWorkbooksAreRefused(t *testing.T) {
	t.Parallel()
	longText := sstStart + "<si><t>" + strings.Repeat("x", 1<<20) + "</t></si></sst>"
	const longCell, farCell = `<c t="s"><v>0</v></c>`, `<row><c r="XFD1"><v>1</v></c></row>`
	for _, c := range []struct {
		changes parts
		want    string
	}{
		{parts{stylesPart: stylesOf(1_000_001, "<xf/>")}, "more than 1000000 cell styles"},
		{parts{stylesPart: "<s><numFmts>" + numbered(65_537, `<numFmt numFmtId="%d"/>`) + "</numFmts></s>"}, "more than 65536 number formats"},
		{parts{bookPart: sheetList(numbered(10_001, `<sheet name="%d"/>`))}, "more than 10000 sheets"},
		{parts{bookPart: sheetList(`<sheet name="` + strings.Repeat("x", 256) + `"/>`)}, "a sheet's name is missing, or longer"},
		{parts{bookPart: strings.Repeat("<a>", 65)}, "nested too deeply"},
		{parts{linksPart: `<a b="` + strings.Repeat("x", 5<<20) + `"/>`}, "longer than Excel allows"},
		{parts{stringsPart: sstStart + "<si>" + strings.Repeat("<r><t>"+strings.Repeat("x", 1<<20)+"</t></r>", 5) + "</si></sst>"}, "longer than Excel allows"},
		{emptyParts(10_000, "%d"), "more than 10000 parts"},
		{emptyParts(70, strings.Repeat("x", 65_000)+"%d"), "more than 10000 parts"},
		{parts{sheetPart: sheetOf("<row>" + strings.Repeat("<c/>", 16_385) + "</row>")}, `sheet "S", line 1: the row has more than 16384 columns`},
		{parts{sheetPart: sheetOf(`<row><c r="` + strings.Repeat("Z", 99) + `1"/></row>`)}, "more than 16384 columns"},
		{parts{sheetPart: sheetOf("<row>" + strings.Repeat(`<c r="A1"><f/></c>`, 16_385) + "</row>")}, "more than 16384 columns"},
		{parts{sheetPart: sheetOf(`<row r="99999999999999999999"/>`)}, "at most 1048576 rows"},
		{parts{sheetPart: sheetOf(`<row r="1048576"/><row/>`)}, "at most 1048576 rows"},
		{parts{sheetPart: sheetOf(strings.Repeat(farCell, 15_300))}, "more than 250000000 cells"},
		{parts{stringsPart: longText, sheetPart: sheetOf("<row>" + longCell + longCell + "</row>")}, "line 1: the row is longer than 1 MiB"},
		{parts{stringsPart: longText, sheetPart: sheetOf(strings.Repeat("<row>"+longCell+"</row>", 4097))}, "more than 4 GiB of text"},
		{parts{bookPart: sheetList(numbered(2, `<sheet name="%d" r:id="a"/>`)), sheetPart: sheetOf(strings.Repeat(farCell, 200))}, "choose its sheet with --sheet"},
	} {
		if got := show(strings.NewReader(changed(t, c.changes))); !strings.Contains(got, c.want) {
			t.Errorf("got %.200q, want %q", got, c.want)
		}
	}
}

func TestTooManySharedStringsAreRefused(t *testing.T) {
	if testing.Short() {
		t.Skip("scans 20 million strings")
	}
	t.Parallel()
	file := changed(t, parts{stringsPart: sstStart + strings.Repeat("<si/>", 20_000_001) + "</sst>"})
	if got := show(strings.NewReader(file)); !strings.Contains(got, "more than 20000000 different texts") {
		t.Errorf("got %q", got)
	}
}

// withStated overwrites what the archive's index says of a part, at an offset in its entry.
func withStated(file, part string, offset int, value uint32) string {
	const nameOffset = 46
	edited := []byte(file)
	binary.LittleEndian.PutUint32(edited[bytes.LastIndex(edited, []byte(part))-nameOffset+offset:], value)
	return string(edited)
}

func TestStatedSizesAreLimitedAndChecked(t *testing.T) {
	t.Parallel()
	const checksum, packedSize, unpackedSize = 16, 20, 24
	file := changed(t, nil)
	for i, c := range []struct{ file, want string }{
		{withStated(file, stylesPart, unpackedSize, 33<<20), `part "xl/styles.xml" is larger than 32 MiB`},
		{withStated(file, sheetPart, unpackedSize, 1<<30), "unpacks to more than 1 GiB"},
		{withStated(file, sheetPart, packedSize, 256<<20), "larger than 256 MiB"},
		{withStated(file, sheetPart, unpackedSize, 10), zip.ErrFormat.Error()},
		{withStated(file, sheetPart, unpackedSize, 1000), "damaged or cut short"},
		{withStated(file, stringsPart, checksum, 1), zip.ErrChecksum.Error()},
	} {
		if got := show(strings.NewReader(c.file)); !strings.Contains(got, c.want) {
			t.Errorf("%d: got %q, want %q", i, got, c.want)
		}
	}
}

func TestSheetsThatShareAPartEachCountItsSize(t *testing.T) {
	if testing.Short() {
		t.Skip("unpacks 1 GiB")
	}
	t.Parallel()
	file := changed(t, parts{bookPart: sheetList(numbered(10_000, `<sheet name="%d" r:id="a"/>`)), sheetPart: strings.Repeat(" ", 2<<20)})
	if got := show(strings.NewReader(file)); !strings.Contains(got, "unpacks to more than 1 GiB") {
		t.Errorf("got %q", got)
	}
}

func TestBloatAndOddPartsChangeNoCell(t *testing.T) {
	t.Parallel()
	emptyRows := strings.Repeat("<row>"+strings.Repeat(`<c s="1"/>`, 16_384)+"</row>", 3)
	for name, changes := range map[string]parts{
		"64,000 styles":         {stylesPart: stylesOf(64_000, `<xf numFmtId="164"><alignment/></xf>`)},
		"formatted empty cells": {sheetPart: sheetOf(oneRow + emptyRows + `<row r="1048576"/>`)},
		"merged cells":          {sheetPart: "<w><sheetData>" + oneRow + `</sheetData><mergeCells><mergeCell ref="A1:XFD1048576"/></mergeCells></w>`},
		"parts that no cell needs are not even parsed": {
			"[Content_Types].xml": "<", "xl/theme/theme1.xml": "<", "xl/calcChain.xml": "<", "xl/worksheets/unlisted.xml": "<",
		},
		"other names": {
			linksPart:      `<r><r Id="a" Target="/Data/one.bin"/><r Id="b" Type="x/sharedStrings" Target="../texts"/></r>`,
			`DATA\ONE.BIN`: sheetOf(oneRow), "texts": sstStart + "<si><t>a</t></si></sst>", sheetPart: "<", stringsPart: "<",
		},
		"another encoding": {bookPart: `<?xml version="1.0" encoding="GBK"?>` + sheetList("<sheet name='\xb5\xea' r:id='a'/>")},
		"a text beyond those kept in memory": {
			stringsPart: sstStart + strings.Repeat("<si><t>"+strings.Repeat("x", 1<<20)+"</t></si>", 16) + "<si><t>a</t></si></sst>",
			sheetPart:   sheetOf(strings.Replace(oneRow, "<v>0", "<v>16", 1)),
		},
	} {
		var options Options
		if name == "another encoding" {
			options.Sheet = "店"
		}
		if got := showWith(strings.NewReader(changed(t, changes)), options); got != "1:00007|a" {
			t.Errorf("%s: got %.200q", name, got)
		}
	}
}

func TestTheHeaderIsSoughtInFewCellsOfManySheets(t *testing.T) {
	t.Parallel()
	rows := strings.Repeat("<row>"+strings.Repeat(`<c t="s"><v>0</v></c>`, 200)+"</row>", 2)
	file := changed(t, parts{bookPart: sheetList(numbered(2000, `<sheet name="%d" r:id="a"/>`)), sheetPart: sheetOf(rows)})
	asked := 0
	showWith(strings.NewReader(file), Options{IsHeader: func(row Row) bool { asked += len(row.Cells); return false }})
	if asked < 2000 || asked > 300_000 {
		t.Errorf("%d of 800,000 cells were asked about", asked)
	}
}

// BenchmarkWorkbookCost sets costly workbooks beside an ordinary one of 32 MiB unpacked.
// Bytes allocated are an upper bound of the memory needed.
func BenchmarkWorkbookCost(b *testing.B) {
	fill := func(unit string) string { return strings.Repeat(unit, 31<<20/len(unit)) }
	for _, c := range []struct {
		name    string
		changes parts
	}{
		{"ordinary", parts{sheetPart: sheetOf(fill(`<row><c r="A1" t="s"><v>0</v></c><c r="B1" s="1"><v>22.5431</v></c><c r="C1" s="1"><v>113.9297</v></c></row>`))}},
		{"styles", parts{stylesPart: stylesOf(1, fill("<xf/>"))}},
		{"one long row", parts{sheetPart: sheetOf("<row>" + fill("<c/>") + "</row>")}},
		{"empty cells", parts{sheetPart: sheetOf(fill("<row>" + strings.Repeat("<c/>", 16_384) + "</row>"))}},
		{"empty strings", parts{stringsPart: sstStart + fill("<si/>") + "</sst>"}},
		{"rich text", parts{stringsPart: sstStart + "<si>" + fill("<r><t/></r>") + "</si></sst>"}},
		{"relationships", parts{linksPart: "<r>" + fill(`<r Target="styles.xml"/>`) + "</r>"}},
		{"extreme numbers", parts{sheetPart: sheetOf(fill("<row>" + strings.Repeat("<c><v>5e-324</v></c>", 100) + "</row>"))}},
		{"sheets", parts{bookPart: sheetList(numbered(10_000, `<sheet name="%d" r:id="a"/>`))}},
	} {
		b.Run(c.name, func(b *testing.B) {
			file := changed(b, c.changes)
			b.ReportAllocs()
			for b.Loop() {
				if f, err := Open(strings.NewReader(file), Options{}); err == nil { // the tests say which are refused
					rows, err := f.Rows()
					for err == nil {
						_, err = rows.Next()
					}
					must(b, f.Close())
				}
			}
		})
	}
}
