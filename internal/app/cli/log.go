package cli

import (
	"io"
	"log/slog"
)

// logFlags shape what a command logs on standard error.
type logFlags struct {
	LogFormat string `default:"text" enum:"text,json" placeholder:"F" help:"Log as text, which is key=value, or as json."`
	LogLevel  string `default:"info" enum:"debug,info,warn,error" placeholder:"L" help:"The least that is logged: debug, which adds a line for each request, info, warn or error."`
}

func (f logFlags) logger(w io.Writer) *slog.Logger {
	levels := map[string]slog.Level{"debug": slog.LevelDebug, "info": slog.LevelInfo, "warn": slog.LevelWarn, "error": slog.LevelError}
	options := &slog.HandlerOptions{Level: levels[f.LogLevel]}
	if f.LogFormat == "json" {
		return slog.New(slog.NewJSONHandler(w, options))
	}
	return slog.New(slog.NewTextHandler(w, options))
}
