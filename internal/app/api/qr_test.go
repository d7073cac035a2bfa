package api_test

import (
	"image/png"
	"strings"
	"testing"

	"github.com/boombuler/barcode/qr"

	"github.com/redrain/redrain/internal/app/node"
	"github.com/redrain/redrain/internal/dev/apptest"
)

func TestOnlyItsWinnerGetsACouponsQRCode(t *testing.T) {
	n := apptest.Start(t, node.Settings{}).OpenTown()
	item := n.Draw("bob", "k", apptest.DrawA).Text("award.id")
	n.Get("/v1/me/awards/"+item+"/qr", apptest.Bearer("bob")).Refused(404, "not_found", "not a coupon")

	n = apptest.Start(t, node.Settings{}).OpenTown("kind: item", "kind: coupon, merchant: cafe", "prizes:", "merchants: [{id: cafe, name: Café}]\nprizes:")
	won := n.Draw("ann", "k", apptest.DrawA).Want(200, `{"result":"won"}`)
	target := "/v1/me/awards/" + won.Text("award.id") + "/qr"
	n.Get(target).Want(401, `{"code":"unauthorized"}`)
	n.Get(target, apptest.Bearer("bob")).Want(404, `{"code":"not_found"}`)

	picture, err := png.Decode(strings.NewReader(n.Get(target, apptest.Bearer("ann")).Body))
	apptest.Must(t, err)
	want, err := qr.Encode(won.Text("award.code"), qr.M, qr.Unicode)
	apptest.Must(t, err)
	const margin, pixels = 4, 10
	side := want.Bounds().Dx()
	for i := range side * side {
		x, y := i%side, i/side
		got, _, _, _ := picture.At((margin+x)*pixels, (margin+y)*pixels).RGBA()
		if wanted, _, _, _ := want.At(x, y).RGBA(); got != wanted {
			t.Fatalf("the module at %d, %d is not the bare code's", x, y)
		}
	}
}
