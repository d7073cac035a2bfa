package cli

import (
	"cmp"
	"errors"
	"runtime"
	"runtime/debug"
)

var errVersionAsked = errors.New("the version was asked for")

// versionFlag stops the parser before it asks for a command.
type versionFlag bool

func (versionFlag) BeforeReset() error { return errVersionAsked }

// version is what the Go toolchain recorded in the binary.
type version struct {
	// Version is a tag, a pseudo-version for an untagged commit, or "(devel)".
	Version  string `json:"version"`
	Commit   string `json:"commit,omitempty"`
	Go       string `json:"go"`
	Platform string `json:"platform"`
}

func (e *env) printVersion() error {
	v := version{Version: "(devel)", Go: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH}
	if build, ok := debug.ReadBuildInfo(); ok {
		v.Version = cmp.Or(build.Main.Version, v.Version)
		for _, setting := range build.Settings {
			if setting.Key == "vcs.revision" {
				v.Commit = setting.Value
			}
		}
	}
	return e.print(v, func(t *text) { t.line("redrain %s (%s, %s)", v.Version, v.Go, v.Platform) })
}
