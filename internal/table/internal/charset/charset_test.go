package charset

import (
	"io"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/redrain/redrain/internal/message"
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

// read returns the text, and any error followed by the warnings.
func read(raw, name string) (text, said string) {
	r, err := NewReader(strings.NewReader(raw), name, Hints{})
	if err != nil {
		return "", err.Error()
	}
	all, err := io.ReadAll(r)
	said = strings.Join(message.Texts(r.Warnings()), "\n")
	if err != nil {
		said = err.Error() + "\n" + said
	}
	return string(all), said
}

func TestCommonEncodingsNeedNoName(t *testing.T) {
	chinese := []string{"名称,经度,纬度", "名稱,經度,緯度\n臺北車站", "1,星巴克（虹桥店）\n2,KFC亳州路店", "A区", "3号店", "スターバックス", "Кафе Пушкин"}
	latin := []string{"Café", "Größe,Straße,Müller", "ÉCOLE à l’Hôtel – 5 €", "São João,Conceição,Nº 3", "31°14 N", "« Été »", "Ñuñoa,Logroño", "Ölmühle;Äußere Straße"}
	for name, texts := range map[string][]string{"gbk": chinese, "cp1252": latin, "utf-8": append(chinese, latin...), "utf-16le": chinese, "UTF_16BE": latin} {
		for _, text := range texts {
			for _, lines := range []int{1, 30_000} {
				want := strings.Repeat("1,a,2\n", lines) + strings.Repeat(text+",1\r\n", 1+lines/5)
				if got, said := read(encode(t, name, want), ""); got != want || strings.Contains(said, "not Unicode") != (name == "gbk" || name == "cp1252") {
					t.Errorf("%q in %s after %d lines: got %q: %s", text, name, lines, got[max(len(got)-30, 0):], said)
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
		if got, said := read(raw, ""); !strings.Contains(said, "--encoding") {
			t.Errorf("%s passed as %q", name, got)
		}
		if got, said := read(raw, name); got != "id,"+text+"\n" || said != "" {
			t.Errorf("%s was read as %q: %s", name, got, said)
		}
	}
}

func TestMixedTextIsRefused(t *testing.T) {
	for _, gap := range []string{"", strings.Repeat("a,b\n", blockBytes)} {
		for name, text := range map[string]string{"gbk": "北京朝阳门店\n", "cp1252": "Café Müller\n"} {
			for _, raw := range []string{text + gap + encode(t, name, text), encode(t, name, text+text) + gap + text} {
				if _, said := read(raw, ""); !strings.Contains(said, "--encoding") {
					t.Errorf("UTF-8 with %s, %d bytes apart: %q", name, len(gap), said)
				}
			}
		}
	}
}

func TestWarnings(t *testing.T) {
	for _, c := range []struct{ raw, name, want string }{
		{"CafÃ©", "", "garbled"}, {"Caf\ufffd", "", "lost letters"}, {"\ufeffCafé", "gbk", "marked as UTF-8"},
		{"Café", "latin1", "looks like UTF-8"}, {"Poznań", "cp1250", "looks like UTF-8"}, {"Caf\xe9", "utf8", "is not UTF-8"}, {"a", "klingon", "no encoding"},
	} {
		if _, said := read(c.raw, c.name); !strings.Contains(said, c.want) {
			t.Errorf("%q as %q: got %q, want %q", c.raw, c.name, said, c.want)
		}
	}
}

func TestAGuessIsReportedWithASample(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"cp949", "id,name,lat,lng\n1,강남점,37.50,127.00\n2,명동점,37.51,127.01", `read as GB18030: "碍巢痢", "疙悼痢"; `},
		{"sjis", "id,name,lat,lng\n1,新宿店,35.69,139.70\n2,渋谷店,35.66,139.70\n3,東京駅前店,35.68,139.77", `read as GB18030: "怴廻揦", `},
		{"cp1250", strings.Repeat("1,Kraków\n", 9) + "2,Poznań\n3,Gdańsk", `read as Windows-1252: "Kraków", "Poznañ"; `},
		{"cp1251", "1,Москва\n2,Тверь", `read as Windows-1252: "Ìîñêâà", "Òâåðü"; `},
		{"gbk", strings.Repeat("1,a\n", blockBytes) + `{"name": "北京"}`, `read as GB18030: "北京"; `},
		{"cp1252", "1|" + strings.Repeat("a", 40) + "|Café|" + strings.Repeat("b", 40), `"aaaaaaaa|Café|bbbbbbbbbb"; `},
	} {
		if _, said := read(encode(t, c.name, c.text), ""); !strings.Contains(said, c.want) || !strings.Contains(said, "--encoding") {
			t.Errorf("%s: got %q, want %q", c.name, said, c.want)
		}
	}
}

func TestNamesOfCodePages(t *testing.T) {
	// The Korean and the Japanese have letters that only Windows adds.
	for raw, names := range map[[2]string]string{
		{"\x8c\x63", "똠"}: "cp949 CP-949 ms949 windows-949 949 uhc euc-kr EUC_KR ks_c_5601-1987",
		{"\x87\x40", "①"}: "cp932 ms932 windows-932 windows-31j sjis Shift-JIS shift_jis",
		{"\xf1", "ń"}:     "cp1250 windows-1250 Windows1250 win1250 ms1250 1250",
		{"\xa4\xa4", "中"}: "big5 cp950 ms950",
		{"\xd6\xd0", "中"}: "gbk gb2312 cp936 ms936 windows-936",
		{"\xa1", "ก"}:     "cp874 windows-874 tis-620",
		{"\x82", "é"}:     "cp850 cp437 ibm850",
	} {
		for name := range strings.FieldsSeq(names) {
			if got, said := read(raw[0], name); got != raw[1] || said != "" {
				t.Errorf("%s gave %q: %s", name, got, said)
			}
		}
	}
}

func TestSamplesShowEachCommonEncoding(t *testing.T) {
	words := []string{"Łódź", "人民广场", "臺北車站", "ポスト表", "강남점", "Café", "Poznań", "Москва", "Αθήνα", "Beşiktaş", "กรุงเทพ", "Đông Đô", "القاهرة", "ירושלים", "Šiauliai"}
	for i, c := range common {
		raw := encode(t, c.name, strings.Repeat("1,a\n", i*2000)+"2,"+words[i]+",3\n")
		samples := Samples(strings.NewReader(raw), "cp1256")
		if !slices.ContainsFunc(samples, func(s Sample) bool {
			return s.Encoding == c.name && slices.Equal(s.Words, words[i:i+1]) && s.Chosen == (c.script == "Arabic")
		}) {
			t.Errorf("%s: got %+v", c.name, samples)
		}
	}
	if samples := Samples(strings.NewReader("Caf\xe9,1"), ""); samples[0].Encoding != "windows-1252" {
		t.Errorf("encodings that cannot read the file are offered: %+v", samples)
	}
	for raw, name := range map[string]string{"plain": "gbk", "Café": "", "Größe": "utf8", "\ufeffCafé": "gbk", "\xff\xfe\xe9\x00": "", "\x00\x00\xe9": ""} {
		if samples := Samples(strings.NewReader(raw), name); samples != nil {
			t.Errorf("%q leaves nothing to choose, and got %+v", raw, samples)
		}
	}
}

func FuzzAnyBytesGiveUTF8(f *testing.F) {
	for _, seed := range []string{"a\xe9\n", "\xff\xfea\x00\x00\xd8", "\xc3\xfb\xb3\xc6\r\x81\x30", "é\n\xe9", "\x1a\r\n", "\x84\x31\x95\x33a"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, raw string) {
		for _, sample := range Samples(strings.NewReader(raw), "") {
			if words := strings.Join(sample.Words, ""); !utf8.ValidString(words) || strings.Contains(words, lostLetter) {
				t.Errorf("%q gave %+v", raw, sample)
			}
		}
		if text, _ := read(raw, ""); !utf8.ValidString(text) {
			t.Errorf("%q gave %q", raw, text)
		}
	})
}
