package web_test

import (
	"context"
	"embed"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/redrain/redrain/internal/testrig"
	"github.com/redrain/redrain/internal/testrig/browser"
	"github.com/redrain/redrain/internal/web"
)

const (
	mapPage = `<!doctype html><html lang="en"><link rel="icon" href="/static/icon.svg"><link rel="stylesheet" href="/static/base.css">
<div class="map" data-label="Map" data-tiles='%s'></div><script type="module" src="/probe.js"></script>`
	// The map is 1280 by 440 pixels.
	probe = `import { MapView } from "/static/map.js";
const map = new MapView(document.querySelector(".map")), pen = document.querySelector("canvas").getContext("2d");
map.onPick = (pick) => window.picked = pick;
Object.assign(window, { map, near: (a, b) => Math.abs(a - b) < 1e-3, colour: (x, y) => [...pen.getImageData(x, y, 1, 1).data] });`
	// A tile's red and green tell its column and row.
	tile = `<svg xmlns="http://www.w3.org/2000/svg" width="256" height="256"><rect width="256" height="256" fill="rgb(%d,%d,0)"/></svg>`
)

func TestMain(m *testing.M) { testrig.Main(m) }

func serveMap(t *testing.T) (url string) {
	mux := http.NewServeMux()
	answer := func(pattern, contentType string, body func(*http.Request) string) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			web.Protect(w.Header())
			w.Header().Set("Content-Type", contentType)
			_, _ = fmt.Fprint(w, body(r))
		})
	}
	mux.Handle("/static/{file}", web.Static(embed.FS{}))
	answer("/probe.js", "text/javascript", func(*http.Request) string { return probe })
	answer("/{$}", "text/html", func(*http.Request) string { return fmt.Sprintf(mapPage, "{}") })
	answer("/tiled/{datum}", "text/html", func(r *http.Request) string {
		return fmt.Sprintf(mapPage, `{"url":"/tiles/{z}/{x}/{y}","attribution":"© Us","datum":"`+r.PathValue("datum")+`"}`)
	})
	answer("/tiles/{z}/{x}/{y}", "image/svg+xml", func(r *http.Request) string {
		x, _ := strconv.Atoi(r.PathValue("x"))
		y, _ := strconv.Atoi(r.PathValue("y"))
		return fmt.Sprintf(tile, x%256, y%256)
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL
}

type mapTab struct {
	*browser.Browser
	url string
}

func (b mapTab) show(path, script string) {
	b.Open(b.url + path)
	b.Until("window.map")
	b.Text(script + `; map.redraw(); ""`)
}

func (b mapTab) pick(x, y float64, want string) {
	b.Text(`window.picked = undefined; ""`)
	b.Do(chromedp.MouseClickXY(x, y))
	b.Until(want)
}

func (b mapTab) touch(kind input.DispatchTouchEventType, xs ...float64) {
	fingers := []*input.TouchPoint{}
	for i, x := range xs {
		fingers = append(fingers, &input.TouchPoint{X: x, Y: 220, ID: new(float64(i))})
	}
	b.Do(send(input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: kind, TouchPoints: fingers}))
}

func send[Params any](command cdp.Command[Params, cdp.Empty], params Params) chromedp.Action[chromedp.Void] {
	return func(ctx context.Context, target *chromedp.Target) (chromedp.Void, error) {
		_, err := cdp.Call(ctx, target, command, params)
		return chromedp.Void{}, err
	}
}

func TestTheMap(t *testing.T) {
	b := mapTab{url: serveMap(t)}
	b.Browser = browser.Start(t)
	b.checkLayers()
	b.checkTheDateLine()
	b.checkTiles()
	b.checkGestures()
}

// At zoom 8, a degree is 182 pixels.
func (b mapTab) checkLayers() {
	b.show("/", `map.centre({lat: 0, lng: 0}, 8); map.shades = new Map([["ring", 1]]);
		map.districts = [{id: "ring", name: "Ring", rings: [[-1,-1, 1,-1, 1,1, -1,1], [-.5,-.5, .5,-.5, .5,.5, -.5,.5]]},
			{id: "plain", name: "Plain", rings: [[-3,-1, -2,-1, -2,1, -3,1]]}, {id: "none", name: "None", rings: [[]]}];
		map.points = [{lat: 0, lng: 2, title: "<b>Shop</b>", colour: "#00f"}]; map.density = [{lat: 0, lng: 3, count: 9}]`)
	b.Until(`colour(780, 220)[3] > 150 && colour(640, 260)[3] == 0 && colour(185, 300)[1] == 255`)
	b.Until(`colour(1004, 220).join() == "0,0,255,255" && colour(1194, 220)[3] > 0`)
	b.pick(780, 220, `picked.district.id == "ring"`)
	b.pick(640, 260, `!picked.district && near(picked.position.lng, 0)`)
	b.pick(1010, 225, `picked.point.lng == 2`)
	b.See(".map-tip", "<b>Shop</b>")

	b.show("/", `map.centre({lat: 0, lng: 0}, 8); map.shades = new Map([["full", 1], ["empty", 0]]);
		map.districts = [{id: "empty", name: "", rings: [[-.5,-.5, .5,-.5, .5,.5, -.5,.5]]}, {id: "full", name: "", rings: [[-1,-1, 1,-1, 1,1, -1,1]]}]`)
	b.Until(`colour(780, 220)[3] > 150 && colour(640, 260)[3] < 20`)
}

func (b mapTab) checkTheDateLine() {
	b.show("/", `map.districts = [{id: "across", name: "", rings: [[179,-1, -179,-1, -179,1, 179,1]]}];
		map.points = [{id: "east", lat: 0, lng: -178}]; map.fit({south: -1, west: 179, north: 1, east: -179})`)
	b.Until(`map.bounds.west > 170 && map.bounds.east < -170`)
	b.Text(`map.centre({lat: 0, lng: 180}, 8); ""`)
	b.Until(`colour(540, 220)[3] > 0 && colour(740, 220)[3] > 0 && colour(900, 220)[3] == 0`)
	b.pick(740, 220, `picked.district.id == "across" && picked.position.lng < -179`)
	b.pick(1004, 220, `picked.point.id == "east"`)
}

func (b mapTab) checkTiles() {
	for datum, at := range map[string]string{"wgs84": "31.1774276, 121.5272106", "gcj02": "31.175304, 121.531542"} {
		b.show("/tiled/"+datum, `map.centre({lat: 31.1774276, lng: 121.5272106}, 18)`)
		b.Until(`((lat, lng) => colour(640, 220).join() == [(lng / 360 + .5), .5 - Math.asinh(Math.tan(lat * Math.PI / 180)) / 2 / Math.PI]
			.map(share => Math.floor(share * 2 ** 18) % 256) + ",0,255")(` + at + `)`)
	}
	b.Text(`map.centre({lat: 1, lng: 180}, 4); ""`)
	b.Until(`colour(630, 200).join() == "15,7,0,255" && colour(650, 200).join() == "0,7,0,255"`)
	b.See(".map-credit", "© Us")
}

func (b mapTab) checkGestures() {
	b.show("/", `map.centre({lat: 0, lng: 0}, 8)`)
	b.Do(chromedp.MouseEvent(chromedp.MousePressed, 822, 220, chromedp.ButtonLeft), chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, 640, 220, chromedp.ButtonLeft),
		chromedp.MouseEvent(input.DispatchMouseEventTypeMouseReleased, 640, 220, chromedp.ButtonLeft))
	b.Until(`!window.picked && near(map.bounds.west + map.bounds.east, 2)`)
	b.Do(send(input.DispatchMouseEvent, input.DispatchMouseEventParams{Type: input.DispatchMouseEventTypeMouseWheel, X: 822, Y: 220, DeltaX: 1, DeltaY: -200}))
	b.Until(`map.zoom == 9`)
	b.pick(822, 220, `near(picked.position.lng, 2)`)
	b.Do(chromedp.KeyEvent("-" + kb.ArrowRight + kb.Enter))
	b.Until(`map.zoom == 8 && near(picked.position.lng, 1.939)`)

	b.touch(input.DispatchTouchEventTypeTouchStart, 540, 740)
	b.touch(input.DispatchTouchEventTypeTouchMove, 440, 840)
	b.touch(input.DispatchTouchEventTypeTouchEnd)
	b.Until(`Math.abs(map.zoom - 9) < .01 && near((map.bounds.west + map.bounds.east) / 2, 1.939)`)
	b.Text(`window.picked = undefined; ""`)
	b.touch(input.DispatchTouchEventTypeTouchStart, 640)
	b.touch(input.DispatchTouchEventTypeTouchEnd)
	b.Until(`near(picked.position.lng, 1.939)`)
	b.Click(".map-zoom")
	b.Until(`Math.round(map.zoom) == 10`)
}
