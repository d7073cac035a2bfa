// Package web is what the console and the players' page share: the server's public address,
// languages, headers that keep users' text from running, and the style and map files.
package web

import (
	"cmp"
	"embed"
	"fmt"
	"io/fs"
	"net/http"
	"strings"

	"github.com/cespare/xxhash/v2"
)

//go:embed static
var shared embed.FS

// Shared returns the files that all pages may load, in the folder static.
func Shared() fs.FS { return shared }

// Protect sets the headers of a page. It may run only this server's scripts and
// styles, none of them inline, and show images from here and from imageSources.
func Protect(header http.Header, imageSources ...string) {
	header.Set("Content-Security-Policy", "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "+
		"form-action 'self'; base-uri 'none'; frame-ancestors 'none'; "+strings.Join(append([]string{"img-src 'self' data:"}, imageSources...), " "))
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "strict-origin") // tile servers want an origin, and a path may hold a key
	header.Set("Cache-Control", "no-store")
}

// Allow adds a source to a directive, such as "script-src", of a page that has passed Protect.
func Allow(header http.Header, directive, source string) {
	own := directive + " 'self'"
	header.Set("Content-Security-Policy", strings.Replace(header.Get("Content-Security-Policy"), own, own+" "+source, 1))
}

// Static serves the file that the path value "file" names, from the folder static
// of own or else of this package.
func Static(own fs.FS) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name := "static/" + r.PathValue("file")
		for _, files := range []fs.FS{own, shared} {
			if content, err := fs.ReadFile(files, name); err == nil {
				// Windows' registry may give scripts a type that browsers refuse.
				w.Header().Set("Content-Type", cmp.Or(contentTypes[name[strings.LastIndexByte(name, '.')+1:]], "application/octet-stream"))
				w.Header().Set("ETag", fmt.Sprintf(`"%x"`, xxhash.Sum64(content)))
				w.Header().Set("Cache-Control", cmp.Or(w.Header().Get("Cache-Control"), "no-cache"))
				http.ServeFileFS(w, r, files, name)
				return
			}
		}
		http.NotFound(w, r)
	})
}

var contentTypes = map[string]string{"js": "text/javascript; charset=utf-8", "css": "text/css; charset=utf-8", "svg": "image/svg+xml"}
