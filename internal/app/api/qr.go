package api

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"net/http"

	"github.com/boombuler/barcode"
	"github.com/boombuler/barcode/qr"
)

const (
	modulePixels = 10
	marginPixels = 4 * modulePixels // scanners need four modules
)

func couponQR(w http.ResponseWriter, c call) error {
	found, err := c.ownAward()
	if err != nil {
		return err
	}
	if found.Code == "" {
		return notFound("this award is not a coupon, so it has no code")
	}
	picture, err := drawQR(found.Code)
	if err == nil {
		send(w, http.StatusOK, []string{"image/png"}, picture)
	}
	return err
}

func drawQR(text string) ([]byte, error) {
	// qr.Auto would take a partner's code such as "+12" for a number.
	code, err := qr.Encode(text, qr.M, qr.Unicode)
	if err != nil {
		return nil, err
	}
	side := code.Bounds().Dx() * modulePixels
	if code, err = barcode.Scale(code, side, side); err != nil {
		return nil, err
	}
	picture := image.NewPaletted(image.Rect(0, 0, side+2*marginPixels, side+2*marginPixels), color.Palette{color.White, color.Black})
	draw.Draw(picture, picture.Bounds().Inset(marginPixels), code, image.Point{}, draw.Src)
	var file bytes.Buffer
	err = png.Encode(&file, picture)
	return file.Bytes(), err
}
