package pictures

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/redrain/redrain/admin/internal/action"
)

// sample reads a file of 64 × 32 pixels, whose quarters are red, blue, black, and white or transparent.
func sample(t testing.TB, name string) []byte {
	t.Helper()
	file, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func converted(t *testing.T, file []byte, b budget) (encoded, image.Image) {
	t.Helper()
	source, err := examine(file)
	if err != nil {
		t.Fatal(err)
	}
	made, err := source.convert(b)
	if err != nil {
		t.Fatal(err)
	}
	picture, _, err := image.Decode(bytes.NewReader(made.data))
	if err != nil || picture.Bounds().Size() != made.size {
		t.Fatalf("the result is not a picture of %v: %v", made.size, err)
	}
	return made, picture
}

func alike(a, b color.Color) bool {
	x, y := color.RGBAModel.Convert(a).(color.RGBA), color.RGBAModel.Convert(b).(color.RGBA)
	gap := func(m, n uint8) uint8 { return max(m, n) - min(m, n) }
	return max(gap(x.R, y.R), gap(x.G, y.G), gap(x.B, y.B), gap(x.A, y.A)) <= 8
}

func TestEveryFormatComesOutUprightInItsColours(t *testing.T) {
	for name, extension := range map[string]string{
		"progressive.jpg": ".jpg", "cmyk.jpg": ".jpg", "sideways.jpg": ".jpg", "sideways.png": ".png", "sideways.webp": ".png",
		"lossy.webp": ".png", "lossless.webp": ".png", "animated.gif": ".png", "transparent.png": ".png", "transparent.webp": ".png",
		"profile.jpg": ".jpg", "profile.png": ".png", // their profile swaps red and blue
	} {
		t.Run(name, func(t *testing.T) {
			made, picture := converted(t, sample(t, name), small)
			if made.extension != extension || made.size != image.Pt(64, 32) || bytes.Contains(made.data, []byte("Camera maker")) {
				t.Fatalf("got a %s of %v: %q", made.extension, made.size, made.data)
			}
			quarters := []color.Color{color.RGBA{200, 40, 40, 255}, color.RGBA{40, 40, 200, 255}, color.Black, color.White}
			if strings.HasPrefix(name, "transparent") {
				quarters[3] = color.Transparent
			}
			for i, want := range quarters {
				if got := picture.At(16+i%2*32, 8+i/2*16); !alike(got, want) {
					t.Errorf("quarter %d is %v, want %v", i, got, want)
				}
			}
		})
	}
}

func TestInksAreShrunkApart(t *testing.T) {
	_, picture := converted(t, sample(t, "cmyk.jpg"), budget{sidePixels: 32, opaqueBytes: 50_000})
	if got := picture.At(4, 2); picture.Bounds().Dx() != 32 || !alike(got, color.RGBA{200, 40, 40, 255}) {
		t.Errorf("got %v in %v", got, picture.Bounds())
	}
}

func TestAFaultInTheMetadataSpoilsNoPicture(t *testing.T) {
	file := sample(t, "sideways.jpg")
	copy(file[bytes.Index(file, []byte("Exif\x00\x00"))+14:], bytes.Repeat([]byte{0xfe}, 40))
	if made, _ := converted(t, file, small); made.size != image.Pt(32, 64) {
		t.Errorf("got %v", made.size)
	}
}

// Noise is what compresses worst.
func TestPicturesStayWithinTheirBudgets(t *testing.T) {
	noise := func(width, height int, asJPEG bool) []byte {
		picture, file := image.NewNRGBA(image.Rect(0, 0, width, height)), &bytes.Buffer{}
		_, err := rand.NewChaCha8([32]byte{}).Read(picture.Pix)
		if asJPEG && err == nil {
			err = jpeg.Encode(file, picture, nil)
		} else if err == nil {
			err = png.Encode(file, picture)
		}
		if err != nil {
			t.Fatal(err)
		}
		return file.Bytes()
	}
	for name, c := range map[string]struct {
		file      []byte
		budget    budget
		extension string
		maxBytes  int
	}{
		"a photo as a logo":     {noise(900, 600, true), small, ".jpg", 50_000},
		"a wide photo":          {noise(1600, 600, true), wide, ".jpg", 150_000},
		"a transparent logo":    {noise(400, 400, false), small, ".png", 100_000},
		"a wide and heavy PNG":  {noise(600, 300, false), wide, ".jpg", 150_000},
		"a line of many pixels": {noise(20_000, 1, false), small, ".png", 100_000},
	} {
		made, _ := converted(t, c.file, c.budget)
		if side := max(made.size.X, made.size.Y); made.extension != c.extension || len(made.data) > c.maxBytes || side > c.budget.sidePixels || side < 100 {
			t.Errorf("%s: got a %s of %v and %d bytes", name, made.extension, made.size, len(made.data))
		}
	}
}

// claiming rewrites the size in a JPEG's frame header.
func claiming(file []byte, marker byte, width, height uint16) []byte {
	size := file[bytes.LastIndex(file, []byte{0xff, marker, 0x00, 0x11})+5:]
	binary.BigEndian.PutUint16(size, height)
	binary.BigEndian.PutUint16(size[2:], width)
	return file
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestRefusalsNameTheCause(t *testing.T) {
	s, operator := New(action.Stores{}, nil), action.Actor{Role: action.Operator}
	for cause, file := range map[string]io.Reader{
		"is empty":                  strings.NewReader(""),
		"not a JPEG":                strings.NewReader("%PDF-1.7"),
		"export it as PNG":          strings.NewReader("\ufeff<?xml version=\"1.0\"?>\n<!-- logo -->\n<svg xmlns=\"\"/>"),
		"save a copy as JPEG":       strings.NewReader("\x00\x00\x00\x18ftypheic\x00\x00\x00\x00mif1heic"),
		"animated WebP":             bytes.NewReader(sample(t, "animated.webp")),
		"PNG file is damaged":       bytes.NewReader(sample(t, "transparent.png")[:60]),
		"JPEG file is damaged":      bytes.NewReader(sample(t, "progressive.jpg")[:20]),
		"cut off or of a rare kind": bytes.NewReader(append(sample(t, "progressive.jpg"), bytes.Repeat(startOfPass, maxPasses)...)),
		"65535 × 65535 pixels":      strings.NewReader("GIF89a\xff\xff\xff\xff\x00\x00\x00"),
		"file may have 52 million":  bytes.NewReader(claiming(sample(t, "sideways.jpg"), 0xc0, 9000, 6000)),
		"file may have 25 million":  bytes.NewReader(claiming(sample(t, "progressive.jpg"), 0xc2, 6000, 5000)),
		"over 25 MB":                endless{},
	} {
		_, err := s.AddPicture(t.Context(), operator, NewPicture{File: file})
		if !action.IsRefusal(err, action.CodeInvalid) || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
	if _, err := examine(claiming(sample(t, "sideways.jpg"), 0xc0, 8160, 6144)); err != nil {
		t.Errorf("a phone's 50 million pixels: %v", err)
	}
}

func TestUploadsPastTheQueueAreTurnedAway(t *testing.T) {
	s, results := New(action.Stores{}, nil), make(chan error)
	stalled, sender := io.Pipe()
	for range filesAtOnce + filesWaiting + 1 {
		go func() {
			_, err := s.AddPicture(t.Context(), action.Actor{Role: action.Operator}, NewPicture{File: stalled})
			results <- err
		}()
	}
	if err := <-results; !action.IsRefusal(err, action.CodeOverloaded) {
		t.Errorf("got %v", err)
	}
	sender.Close()
	for range filesAtOnce + filesWaiting {
		if err := <-results; !action.IsRefusal(err, action.CodeInvalid) {
			t.Errorf("an upload that had its turn: %v", err)
		}
	}
}

func FuzzConvert(f *testing.F) {
	for _, name := range []string{"sideways.jpg", "sideways.png", "sideways.webp", "cmyk.jpg", "animated.gif"} {
		f.Add(sample(f, name))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		source, err := examine(file)
		if err != nil || source.size.X*source.size.Y > 1e5 {
			return
		}
		if made, err := source.convert(small); action.UnlessRefused(err) != nil || len(made.data) > small.transparentBytes {
			t.Errorf("got %d bytes: %v", len(made.data), err)
		}
	})
}
