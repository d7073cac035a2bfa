package codes

import (
	"fmt"
	"strings"
	"testing"

	"github.com/redrain/redrain/internal/message"
	"github.com/redrain/redrain/internal/table"
)

func TestRead(t *testing.T) {
	for _, c := range []struct{ file, column, codes, message string }{
		{"AB12\nCD34", "", "AB12 CD34", ""},
		{"Code (required)\n'007\n=\"008\"\nTOTAL50", "", "007 008 TOTAL50", ""},
		{"Coupons\nMarch 2026\n\nNr;Coupon;Gutscheincode\n1;Latte;AB12\nSumme;;1", "", "AB12", "line 6: \"Summe\" is a totals row"},
		{"\xd0\xf2\xba\xc5,\xb6\xd2\xbb\xbb\xc2\xeb\n1,AB12\n\xba\xcf\xbc\xc6,1", "", "AB12", "totals row"},
		{"C\xf3digo de cup\xf3n\nAB12\nTotal: 1", "", "AB12", "totals row"},
		{"code\nAB12\ncode\nCD34\nEF56\nMade by Ann", "", "AB12 CD34 EF56", "repeats the header"},
		{"Spring list\nKennung\nAB12\nCD34", "", "AB12 CD34", `"Kennung" looks like a title or a heading`},
		{"TICKET\nAB12\nCD34\nEF56\nGH78\nIJ90", "", "AB12 CD34 EF56 GH78 IJ90", `"TICKET" looks like`},
		{"WELCOME\nSPRING10", "", "WELCOME SPRING10", `"WELCOME" was taken for a code`},
		{"Nr,Kennung\n1,AB12\n2,CD34", "2", "AB12 CD34", "line 1"},
		{"Title\nNr,Kennung\n1,AB 12\n2,CD34\n3,EF56", "kennung", "AB 12 CD34 EF56", "above the header"},
		{"code,value\n,EUR\nAB12,5\n-----", "", "AB12", "second line of the header"},
		{"AB12 CD34", "", "AB12 CD34", "spaces and all"},
		{"code\nAB12\nCD34\n红包", "", "AB12 CD34 红包", "unlike the others"},
		{"123456\n23456\n345678", "", "123456 23456 345678", "dropped zeros"},
		{"Nr,Kennung\n1,AB12", "", "", "choose one with --column"},
		{"promo code,gift code\nAB12,CD34", "", "", "could hold the codes"},
		{"code\nAB12\n#N/A", "", "", "error of a formula"},
		{"code\nAB12\nNULL", "", "", "how a database writes"},
		{"卡号,卡密\n1001,AB12", "", "AB12", `winners get "卡密" and not "卡号"`},
		{"code\n1.23457E+15", "", "", "Excel has rounded"},
	} {
		var codes []string
		list, err := Read(t.Context(), strings.NewReader(c.file), c.column, table.Options{})
		said := fmt.Sprint(err)
		if err == nil {
			for _, entry := range list.Codes {
				codes = append(codes, entry.Code)
			}
			said = strings.Join(message.Texts(list.Warnings), "\n")
		}
		if strings.Join(codes, " ") != c.codes || !strings.Contains(said, c.message) || c.message == "" && said != "" {
			t.Errorf("%q: got %q and %q, want %q and %q", c.file, codes, said, c.codes, c.message)
		}
	}
}

func FuzzCodesAreSoundAndDistinct(f *testing.F) {
	for _, seed := range []string{"code\nA1\nA1", "Title\n\n,a\n,B2\nTotal,2", "'\n'1", "\xff\xfeA\x001\x00", "a,b\n1"} {
		f.Add(seed, "")
		f.Add(seed, "2")
	}
	f.Fuzz(func(t *testing.T, file, column string) {
		list, err := Read(t.Context(), strings.NewReader(file), column, table.Options{})
		if err != nil {
			return
		}
		seen := map[string]bool{}
		for _, entry := range list.Codes {
			if seen[entry.Code] || problemOf([]byte(entry.Code), false) != nil {
				t.Errorf("%q gave the code %q", file, entry.Code)
			}
			seen[entry.Code] = true
		}
	})
}
