package table

import (
	"archive/zip"
	"errors"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

func must(t testing.TB, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func saved(t testing.TB, book *excelize.File) string {
	var file strings.Builder
	must(t, book.Write(&file), book.Close())
	return file.String()
}

func zipped(t testing.TB, parts map[string]string) string {
	var file strings.Builder
	archive := zip.NewWriter(&file)
	for name, content := range parts {
		part, err := archive.Create(name)
		must(t, err)
		_, err = io.WriteString(part, content)
		must(t, err)
	}
	must(t, archive.Close())
	return file.String()
}

// withRows makes a workbook of raw rows. Style 1 shows 0.00, and styles 2 and 3 show 00000.
func withRows(t testing.TB, rows string) string { return zipped(t, partsWithRows(rows)) }

func partsWithRows(rows string) map[string]string {
	return map[string]string{
		"[Content_Types].xml":        `<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types"/>`,
		"_rels/.rels":                `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"><Relationship Id="a" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument" Target="xl/workbook.xml"/></Relationships>`,
		"xl/_rels/workbook.xml.rels": `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"><Relationship Id="a" Target="worksheets/sheet1.xml"/></Relationships>`,
		"xl/workbook.xml":            `<workbook xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main" xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"><sheets><sheet name="S" sheetId="1" r:id="a"/></sheets></workbook>`,
		"xl/styles.xml": `<styleSheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><numFmts><numFmt numFmtId="164" formatCode="00000"/></numFmts>
			<cellXfs><xf/><xf numFmtId="2"/><xf numFmtId="164"/><xf numFmtId="164"/></cellXfs></styleSheet>`,
		"xl/worksheets/sheet1.xml": `<worksheet><sheetData>` + rows + `</sheetData></worksheet>`,
		"xl/sharedStrings.xml":     sstStart + `<si><t>a</t></si><si/><si><r><rPr><b/></rPr><t>b</t></r><r><t xml:space="preserve"> c</t></r><rPh><t>guide</t></rPh></si></sst>`,
	}
}

func TestWorkbookCells(t *testing.T) {
	t.Parallel()
	for cell, want := range map[string]string{
		`<c s="1"><v>121.47370123456</v></c>`:                                                   "3:121.47370123456",
		`<c><v>31.230399999999999</v></c>`:                                                      "3:31.2304",
		`<c s="2"><v>123</v></c><c s="3"><v>31.25</v></c>`:                                      "3:00123|31.25",
		`<c><v>1.2345678E7</v></c><c><v>1001.0</v></c>`:                                         "3:12345678|1001",
		`<c><v>123456789012345</v></c>`:                                                         "3:123456789012345",
		`<c><v>6222021234567890</v></c>`:                                                        "3:6.22202123456789E+15",
		`<c><v>2.0220725123459302E+18</v></c>`:                                                  "3:2.02207251234593E+18",
		`<c t="inlineStr"><is><t>6222021234567890</t></is></c>`:                                 "3:6222021234567890",
		`<c t="s"><v>0</v></c><c t="s"><v>1</v></c><c t="s"><v>2</v></c><c t="s"><v>3</v></c>`:  "3:a||b c",
		`<x:c t='inlineStr'><x:is><x:t>&lt;<!-- b --><![CDATA[&]]>_x0041__x</x:t></x:is></x:c>`: "3:<&A_x",
		`<c t="b"><v>1</v></c><c t="e"><v>#N/A</v></c><c t="d"><v>2024-01-02T12:00:00Z</v></c>`: "3:TRUE|#N/A|45293.5",
		`<c s="2"><v>7</v></c></row><row><c s="2"><v>0.5</v></c>`:                               "3:7 4:0.5",
		`<c><v>1</v></c></row><row r="1048576"><c r="$B$9"><v>2</v></c>`:                        "3:1 1048576:|2",
		`<c><v>4.94e-324</v></c><c><v>1e-99</v></c><c><v>1_0</v></c>`:                           "3:4.94e-324|1E-99|1_0",
		`<c><v>1</c></v>`:                                      "the workbook is damaged or cut short (its XML closes",
		`<c r=A3/>`:                                            "the workbook is damaged or cut short (the tag",
		"<c t='str'><v>\xff</v></c>":                           "the workbook is damaged or cut short (a cell is not valid",
		`<c r="B3"><f>1+1</f><v>2</v></c>`:                     "3:|2",
		`<c><v>1</v></c><c><f>1+1</f></c>`:                     "3:1| formulas without a saved value",
		`<c><v>1</v></c></row><row hidden="1"><c><v>2</v></c>`: "3:1 4:2 hidden or filtered rows",
		`<c><v>1</v></c></row><row><c><v>&</v></c>`:            "the workbook is damaged",
		strings.Repeat("<a>", 100):                             "the workbook is damaged or cut short (its XML is nested",
		`<c><v>` + strings.Repeat("1", 5<<20) + `</v></c>`:     "the workbook is damaged or cut short (a cell is longer",
	} {
		scratch := t.TempDir()
		got := showWith(strings.NewReader(gzipped(t, withRows(t, `<row r="3">`+cell+`</row>`))), Options{ScratchDir: scratch})
		if left, err := os.ReadDir(scratch); got != want && !strings.HasPrefix(got, want+" ") || len(left) > 0 || err != nil {
			t.Errorf("%.80s: got %q, want %q; left %v (%v)", cell, got, want, left, err)
		}
	}
}

func TestTheSheetWithTheTableIsTaken(t *testing.T) {
	book := excelize.NewFile()
	must(t, book.SetSheetRow("Sheet1", "A1", &[]string{"read", "me", "first"}))
	for _, name := range []string{"Old", "North", "South"} {
		_, err := book.NewSheet(name)
		must(t, err, book.SetSheetCol(name, "A1", &[]string{"id", name}))
	}
	must(t, book.SetSheetVisible("Old", false))
	file := saved(t, book)
	for sheet, want := range map[string]string{
		"":     `1:id 2:North only the sheet "North" was read, though ["South"] would fit too; choose with --sheet`,
		"old":  "1:id 2:Old",
		"4":    "1:id 2:South",
		"West": `the workbook has no sheet "West"; give --sheet one of ["Sheet1" "Old" "North" "South"], or its number from 1`,
	} {
		if got := showWith(strings.NewReader(file), Options{Sheet: sheet, IsHeader: func(r Row) bool { return string(r.Cell(0)) == "id" }}); got != want {
			t.Errorf("sheet %q: got %q, want %q", sheet, got, want)
		}
	}
}

func TestOtherArchivesAreRefused(t *testing.T) {
	for want, parts := range map[string]map[string]string{
		".ods":           {"mimetype": "", "content.xml": ""},
		"Numbers":        {"Index/Document.iwa": ""},
		".xlsb":          {"[Content_Types].xml": "", "xl/workbook.bin": ""},
		"ZIP archive":    {"stores.csv": "a,b"},
		"without sheets": {"[Content_Types].xml": "", "word/document.xml": ""},
	} {
		if got := show(strings.NewReader(zipped(t, parts))); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func FuzzAnySheetGivesRowsOrAnError(f *testing.F) {
	for _, seed := range []string{`<row><c t="s"><v>9</v></c></row>`, `<row r="-1"><c r="A0" s="-1"><v>1e999</v></c></row>`, `<row r="9999999"/>`, `<row>`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, rows string) {
		if show(strings.NewReader(withRows(t, rows))) == "" {
			t.Errorf("%q gave nothing", rows)
		}
	})
}
