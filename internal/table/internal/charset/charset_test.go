package charset

import (
	"io"
	"strings"
	"testing"
	"unicode/utf8"
)

func encode(t testing.TB, name, text string) string {
	set, err := lookUp(name)
	if err != nil {
		t.Fatal(err)
	}
	raw, err := set.NewEncoder().String(text)
	if err != nil {
		t.Fatal(name, text, err)
	}
	return raw
}

// read returns the text, and the error or else the warning.
func read(raw, name string) (text, message string) {
	r, err := NewReader(strings.NewReader(raw), name, nil)
	if err != nil {
		return "", err.Error()
	}
	all, err := io.ReadAll(r)
	if err != nil {
		return string(all), err.Error()
	}
	return string(all), r.Warning().Text
}

func TestCommonEncodingsNeedNoName(t *testing.T) {
	chinese := []string{"名称,经度,纬度", "名稱,經度,緯度\n臺北車站", "1,星巴克（虹桥店）\n2,KFC亳州路店", "A区", "3号店"}
	latin := []string{"Café", "Größe,Straße,Müller", "ÉCOLE à l’Hôtel – 5 €", "São João,Conceição,Nº 3", "31°14 N", "« Été »", "Ñuñoa,Logroño", "Ölmühle;Äußere Straße"}
	for name, texts := range map[string][]string{"gbk": chinese, "cp1252": latin, "utf-8": append(chinese, latin...), "utf-16le": chinese, "UTF_16BE": latin} {
		for _, text := range texts {
			for _, lines := range []int{1, 30_000} {
				want := strings.Repeat("1,a,2\n", lines) + strings.Repeat(text+",1\r\n", 1+lines/5)
				if got, message := read(encode(t, name, want), ""); got != want || message != "" {
					t.Errorf("%q in %s after %d lines: got %q: %s", text, name, lines, got[max(len(got)-30, 0):], message)
				}
			}
		}
	}
}

func TestOtherEncodingsAreNeverGarbledInSilence(t *testing.T) {
	for name, text := range map[string]string{
		"big5": "台北車站,中山門市,信義區", "sjis": "東京駅,スターバックス渋谷店", "euc-jp": "東京駅,スターバックス渋谷店", "cp949": "서울역,강남점,스타벅스",
		"windows-1251": "Москва,Кафе Пушкин", "koi8-r": "Москва,Кафе", "cp1250": "Łódź,Białystok", "cp1253": "Αθήνα,Πάτρα", "cp1254": "Kadıköy,Beşiktaş",
		"macroman": "Café,Müller", "cp850": "Cafés,Müller", "cp874": "กรุงเทพ", "cp1256": "القاهرة",
	} {
		raw := encode(t, name, "id,"+text+"\n")
		if got, message := read(raw, ""); !strings.Contains(message, "--encoding") {
			t.Errorf("%s passed as %q", name, got)
		}
		if got, message := read(raw, name); got != "id,"+text+"\n" || message != "" {
			t.Errorf("%s was read as %q: %s", name, got, message)
		}
	}
}

func TestMixedTextIsRefused(t *testing.T) {
	for _, gap := range []string{"", strings.Repeat("a,b\n", blockBytes)} {
		for name, text := range map[string]string{"gbk": "北京朝阳门店\n", "cp1252": "Café Müller\n"} {
			for _, raw := range []string{text + gap + encode(t, name, text), encode(t, name, text+text) + gap + text} {
				if _, message := read(raw, ""); !strings.Contains(message, "--encoding") {
					t.Errorf("UTF-8 with %s, %d bytes apart: %q", name, len(gap), message)
				}
			}
		}
	}
}

func TestWarnings(t *testing.T) {
	for _, c := range []struct{ raw, name, want string }{
		{"CafÃ©", "", "garbled"}, {"Caf\ufffd", "", "lost letters"}, {"\ufeffCafé", "gbk", "marked as UTF-8"},
		{"Café", "latin1", "looks like UTF-8"}, {"Caf\xe9", "utf8", "is not UTF-8"}, {"a", "klingon", "no encoding"},
	} {
		if _, message := read(c.raw, c.name); !strings.Contains(message, c.want) {
			t.Errorf("%q as %q: got %q, want %q", c.raw, c.name, message, c.want)
		}
	}
}

func FuzzAnyBytesGiveUTF8(f *testing.F) {
	for _, seed := range []string{"a\xe9\n", "\xff\xfea\x00\x00\xd8", "\xc3\xfb\xb3\xc6\r\x81\x30", "é\n\xe9", "\x1a\r\n", "\x84\x31\x95\x33a"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, raw string) {
		if text, _ := read(raw, ""); !utf8.ValidString(text) {
			t.Errorf("%q gave %q", raw, text)
		}
	})
}
