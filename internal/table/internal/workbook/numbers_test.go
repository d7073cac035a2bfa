package workbook

import (
	"errors"
	"strconv"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

func TestPaddingShowsWhatAnotherReaderDoes(t *testing.T) {
	book := excelize.NewFile()
	defer book.Close()
	for _, code := range []string{"00", "00000", `000\-000`, "00000-0000", `"S"0000`, `"店"000"号"`, `00\ 00\ 00`, "#000", "0000_)", "00000;@", `000000;\-000000`} {
		style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &code})
		for _, number := range []int{0, 7, 1234, 123456, 123456789012, -42} {
			err := errors.Join(err, book.SetCellValue("Sheet1", "A1", number), book.SetCellStyle("Sheet1", "A1", "A1", style))
			want, readErr := book.GetCellValue("Sheet1", "A1")
			if number <= 0 && strings.Contains(code, ";") {
				continue
			}
			if got := string(parsePadding(code).appendTo(nil, []byte(strconv.Itoa(number)))); got != want || err != nil || readErr != nil {
				t.Errorf("%d as %s is %q, want %q (%v, %v)", number, code, got, want, err, readErr)
			}
		}
	}
}

func TestNoFormatMakesACellCostly(t *testing.T) {
	if p := parsePadding("00" + strings.Repeat("-0", 500)); p != nil {
		t.Error("a format of 1,000 bytes is applied")
	}
	p, text := parsePadding("00;"+strings.Repeat("d-", 500)), make([]byte, 0, 8)
	if allocations := testing.AllocsPerRun(3, func() { text = p.appendTo(text[:0], []byte("1")) }); allocations > 0 || string(text) != "01" {
		t.Errorf("%q took %v allocations", text, allocations)
	}
}
