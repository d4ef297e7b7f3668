package spark

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"
)

// defaults returns the settings that hold unless the user's say otherwise.
func (cfg Config) defaults() map[string]string {
	return map[string]string{
		"spark.task.cpus":                strconv.Itoa(max(1, cfg.TaskCores)),
		"spark.locality.wait":            "0",
		"spark.shuffle.compress":         "false", // numbers hardly compress
		"spark.broadcast.compress":       "false",
		"spark.driver.maxResultSize":     "0", // results are passed on one by one
		"spark.task.maxDirectResultSize": "32m",
		"spark.ui.showConsoleProgress":   "false",
	}
}

// properties spells settings as a file for Java, which keeps them off the command line, where other users could see them.
func properties(settings []string) []byte {
	var file []byte
	spell := func(text string, end byte) {
		for _, unit := range utf16.Encode([]rune(text)) {
			file = fmt.Appendf(file, `\u%04x`, unit)
		}
		file = append(file, end)
	}
	for _, setting := range settings {
		name, value, _ := strings.Cut(setting, "=")
		spell(name, '=')
		spell(value, '\n')
	}
	return file
}

// hiding returns what takes the values of secret settings out of a message. It knows them as Spark does, by their names.
func hiding(settings []string) *strings.Replacer {
	secret := regexp.MustCompile(`(?i)secret|password|token|[._]key|accesskey`)
	var pairs []string
	for _, setting := range settings {
		if name, value, _ := strings.Cut(setting, "="); secret.MatchString(name) && value != "" {
			pairs = append(pairs, value, "(hidden)")
		}
	}
	return strings.NewReplacer(pairs...)
}
