package pictures

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/png"
	"io"
	"net/http"
	"regexp"

	"github.com/bep/imagemeta"
	"github.com/kovidgoyal/imaging"
	"github.com/kovidgoyal/imaging/jpeg"
	"github.com/kovidgoyal/imaging/prism/meta"
	"github.com/kovidgoyal/imaging/prism/meta/icc"
	"github.com/kovidgoyal/imaging/prism/meta/jpegmeta"
	"github.com/kovidgoyal/imaging/prism/meta/pngmeta"
	"golang.org/x/image/webp"

	"github.com/redrain/redrain/admin/internal/action"
)

const (
	// A phone's JPEG takes up to 3 bytes a pixel to decode, and other files several times that.
	maxCameraMegapixels = 52
	maxMegapixels       = 25
	maxSidePixels       = 30_000
	// maxPNGHeadBytes bounds what a compressed colour profile can unpack to.
	maxPNGHeadBytes = 64 << 10
)

// format reads one kind of file. The function imaging.Decode would do for all, but it
// unpacks every frame of an animation, and refuses a good picture for a fault in its metadata.
type format struct {
	name   string
	config func(io.Reader) (image.Config, error)
	decode func(io.Reader) (image.Image, error)
	exif   imagemeta.ImageFormat
	// colours is nil for the web's own formats, which are in sRGB.
	colours func(io.Reader) (*meta.Data, error)
}

var formats = map[string]format{
	"image/jpeg": {"JPEG", jpeg.DecodeConfig, jpeg.Decode, imagemeta.JPEG, jpegmeta.ExtractMetadata},
	"image/png": {"PNG", png.DecodeConfig, png.Decode, imagemeta.PNG, func(r io.Reader) (*meta.Data, error) {
		return pngmeta.ExtractMetadata(io.LimitReader(r, maxPNGHeadBytes))
	}},
	"image/webp": {"WebP", webp.DecodeConfig, decodeWebP, imagemeta.WebP, nil},
	"image/gif":  {"GIF", gif.DecodeConfig, gif.Decode, imagemeta.GIF, nil},
}

// source is a file whose header has been accepted.
type source struct {
	format
	file []byte
	size image.Point
}

var (
	svgTag           = regexp.MustCompile(`(?i)^[\s\x{feff}]*(<[?!][^>]*>\s*)*<svg[\s>]`)
	heifBrand        = regexp.MustCompile(`(?s)^.{4}ftyp(hei[cxms]|hev[cx]|m[is]f1|avi[fs])`)
	progressiveFrame = []byte{0xff, 0xc2, 0x00, 0x11, 0x08} // of three channels
	startOfPass      = []byte{0xff, 0xda, 0x00}
)

// maxPasses bounds a progressive JPEG, each pass of which costs a walk over all pixels. Encoders write about ten.
const maxPasses = 100

// examine reads only a file's header, and refuses what cannot or must not be decoded.
func examine(file []byte) (source, error) {
	f, known := formats[http.DetectContentType(file)]
	if !known {
		return source{}, refuseUnknown(file[:min(len(file), 4096)])
	}
	config, err := f.config(bytes.NewReader(file))
	if err != nil || config.Width < 1 || config.Height < 1 {
		return source{}, f.refuseDamaged()
	}
	if f.name == "WebP" && bytes.Contains(file[:min(len(file), 4096)], []byte("ANIM\x06\x00\x00\x00")) {
		return source{}, action.Refuse(action.CodeInvalid, "picture:animated", "an animated WebP cannot be used; save one frame as PNG, and upload that")
	}
	if f.name == "JPEG" && bytes.Count(file, startOfPass) > maxPasses {
		return source{}, f.refuseDamaged()
	}
	megapixels := maxMegapixels
	if f.name == "JPEG" && config.ColorModel == color.YCbCrModel && !bytes.Contains(file, progressiveFrame) {
		megapixels = maxCameraMegapixels
	}
	if max(config.Width, config.Height) > maxSidePixels || config.Width*config.Height > megapixels*1e6 {
		return source{}, action.Refuse(action.CodeInvalid, "picture:too_many_pixels",
			"the picture has %d × %d pixels, and such a file may have %d million, with %d on a side; save a smaller copy, and upload that",
			config.Width, config.Height, megapixels, maxSidePixels)
	}
	return source{f, file, image.Pt(config.Width, config.Height)}, nil
}

func refuseUnknown(head []byte) error {
	switch {
	case len(head) == 0:
		return action.Refuse(action.CodeInvalid, "picture:empty", "the file is empty")
	case svgTag.Match(head):
		return action.Refuse(action.CodeInvalid, "picture:svg", "an SVG drawing cannot be used, since it can hold scripts; export it as PNG from the program that made it, and upload that")
	case heifBrand.Match(head):
		return action.Refuse(action.CodeInvalid, "picture:heic", "HEIC and AVIF photos cannot be read; open the photo in Preview or Paint, save a copy as JPEG, and upload that")
	}
	return action.Refuse(action.CodeInvalid, "picture:unknown", "this file is not a JPEG, PNG, WebP or GIF picture; save it as one, and upload that")
}

func (f format) refuseDamaged() error {
	return action.Refuse(action.CodeInvalid, "picture:damaged", "this %s file is damaged, cut off or of a rare kind; open it, save a new copy, and upload that", f.name)
}

// pixels returns the picture, or an animation's first frame, upright, in sRGB and within a square.
func (s source) pixels(sidePixels int) (*image.NRGBA, error) {
	picture, err := s.decode(bytes.NewReader(s.file))
	if err != nil {
		return nil, s.refuseDamaged()
	}
	if whole := (image.Rectangle{Max: s.size}); picture.Bounds() != whole { // a GIF's frame may cover a part
		picture = onCanvas(picture, whole)
	}
	if inks, ok := picture.(*image.CMYK); ok {
		picture = shrinkInks(inks, sidePixels)
	}
	picture = s.inSRGB(shrink(picture, sidePixels)) // a profile is slow to apply, so it comes second
	if turn := uprightBy[s.orientation()]; turn != nil {
		picture = turn(picture)
	}
	return imaging.AsNRGBA(picture), nil
}

// inSRGB applies the file's colour profile. Like a browser, it passes over one that it cannot read.
func (s source) inSRGB(picture image.Image) image.Image {
	var profile *icc.Profile
	if s.colours != nil {
		if data, err := s.colours(bytes.NewReader(s.file)); err == nil && data != nil {
			profile, _ = data.ICCProfile()
		}
	}
	if profile != nil {
		if converted, err := imaging.ConvertToSRGB(profile, imaging.Relative, true, picture); err == nil {
			return converted
		}
	}
	return picture
}

// uprightBy undoes each value of EXIF's Orientation.
var uprightBy = map[uint16]func(image.Image) image.Image{
	2: imaging.FlipH, 3: imaging.Rotate180, 4: imaging.FlipV,
	5: imaging.Transpose, 6: imaging.Rotate270, 7: imaging.Transverse, 8: imaging.Rotate90,
}

// orientation is 0 if the file has none that can be read.
func (s source) orientation() (orientation uint16) {
	_, _ = imagemeta.Decode(imagemeta.Options{
		R: bytes.NewReader(s.file), ImageFormat: s.exif, Sources: imagemeta.EXIF,
		ShouldHandleTag: func(tag imagemeta.TagInfo) bool { return tag.Tag == "Orientation" && tag.Namespace == "IFD0" },
		HandleTag: func(tag imagemeta.TagInfo) error {
			orientation, _ = tag.Value.(uint16)
			return imagemeta.ErrStopWalking
		},
	})
	return orientation
}

// decodeWebP widens a lossy file's levels, which are video's, to those that
// package image expects. Otherwise white would come out as light grey.
func decodeWebP(file io.Reader) (image.Image, error) {
	picture, err := webp.Decode(file)
	if err != nil {
		return nil, err
	}
	switch lossy := picture.(type) {
	case *image.YCbCr:
		widenLevels(lossy)
	case *image.NYCbCrA: // package imaging 1.9 misreads this type's alpha
		widenLevels(&lossy.YCbCr)
		return onCanvas(lossy, lossy.Rect), nil
	}
	return picture, nil
}

func widenLevels(picture *image.YCbCr) {
	widen := func(plane []byte, span int) {
		for i, level := range plane {
			plane[i] = byte(min(max(((int(level)-16)*255+span/2)/span, 0), 255))
		}
	}
	widen(picture.Y, 235-16)
	widen(picture.Cb, 240-16)
	widen(picture.Cr, 240-16)
}

func onCanvas(picture image.Image, bounds image.Rectangle) image.Image {
	canvas := image.NewNRGBA(bounds)
	draw.Draw(canvas, bounds, picture, bounds.Min, draw.Src)
	return canvas
}
