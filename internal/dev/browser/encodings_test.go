package browser

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/traditionalchinese"

	"github.com/redrain/redrain/admin"
	"github.com/redrain/redrain/internal/app/node"
	"github.com/redrain/redrain/internal/dev/apptest"
	"github.com/redrain/redrain/internal/testrig/browser"
)

func savedAs(t *testing.T, e encoding.Encoding, text string) string {
	raw, err := e.NewEncoder().String(text)
	apptest.Must(t, err)
	return raw
}

func TestAnEncodingIsChosenByItsSample(t *testing.T) {
	t.Parallel()
	n, b := apptest.Start(t, node.Settings{}), browser.Start(t)
	b.Open(n.SignInLink(admin.Grant{Name: "mei", Role: admin.Owner}))
	b.Open(n.URL + "/admin/places/upload?set=seoul")
	sendFile(t, b, "seoul.csv", savedAs(t, korean.EUCKR, "id,name,lat,lng\n1,강남점,37.50,127.00\n2,명동점,37.51,127.01\n3,서울역,north,127\n"))
	b.See("#problem", `read as GB18030. Check that these words look right: "碍巢痢"`)
	b.See(`#encodings [value="euc-kr"]`, "강남점 · 명동점")
	b.Survey("encodings-refused")
	b.Click("#skip_invalid")
	b.Follow("#recheck")
	awaitUpload(b)
	b.See(".warnings", "read as GB18030")
	b.Follow(`#encodings [value="euc-kr"]`)
	awaitUpload(b)
	b.See("#encodings [aria-current]", "Korean")
	b.See("td.long:not(.mono)", "north") // the other settings have stayed
	b.Until(`!document.querySelector("main").textContent.includes("not Unicode")`)
	b.Survey("encodings-chosen")
	confirmUpload(b)
	b.Follow("#next .primary")
	b.See("#found", "강남점")

	// The set remembers its encoding, but not for a file in Unicode.
	const next = "id,name,lat,lng\n1,역삼점,37.50,127.00\n"
	lateKorean := strings.Replace(next, "\n", strings.Repeat("\n", 200_000), 1) // a long start in plain ASCII
	for _, file := range []string{savedAs(t, korean.EUCKR, next), savedAs(t, korean.EUCKR, lateKorean), next} {
		b.Open(n.URL + "/admin/places/upload?set=seoul")
		sendFile(t, b, "next.csv", file)
		b.Until(`document.querySelector("#confirm") && /역삼점/.test(document.querySelector("main table").textContent) && !/not Unicode|looks like UTF-8/.test(document.body.textContent)`)
	}
	b.Click("#skip_invalid")
	b.See("#changed", "check the file again first")
	b.Survey("upload-changed")

	// The results of payments are kept in the page, and not by the node.
	n.OpenTown("prizes:", "currency: CNY\nprizes:\n  - {id: cash, name: Cash, kind: cash, min: 8.80, max: 8.80}",
		"tasks:", "tasks:\n  - {id: cash, pois: shops, drops: [{prize: cash, chance: 1, stock: 100, budget: 880}]}")
	order := n.Draw("ann", "key", apptest.Edit(apptest.DrawA, "rain", "cash")).Text("award.id")
	path := filepath.Join(t.TempDir(), "results.csv")
	apptest.Must(t, os.WriteFile(path, []byte(savedAs(t, traditionalchinese.Big5, "id,status,reference\n"+order+",成功,臺灣銀行\n")), 0o600))
	b.Open(n.URL + "/admin/payouts/results?lang=zh-Hans")
	b.Upload("#file", path)
	b.Follow("#upload button")
	b.See("#faults", "不是 Unicode")
	b.See(`#encodings [value="big5"]`, "繁体中文")
	b.Inspect("encodings-payments")
	b.Follow(`#encodings [value="big5"]`)
	b.See("#changes", "臺灣銀行")
	b.Follow("#record button")
	b.See(".notice.good", "1")
}
