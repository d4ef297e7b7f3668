package spark

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"
)

// The JVMs do little but pass bytes on, so the optimising compiler costs more than it saves.
// Executors keep it for what is very hot, such as decrypting a store's files.
const (
	driverJava   = "-XX:TieredStopAtLevel=1"
	executorJava = "-XX:Tier4InvocationThreshold=200000 -XX:Tier4MinInvocationThreshold=50000 -XX:Tier4CompileThreshold=500000 -XX:Tier4BackEdgeThreshold=1000000"
)

// defaults returns the settings that hold unless the user's say otherwise.
func (cfg Config) defaults() map[string]string {
	return map[string]string{
		"spark.task.cpus":                 strconv.Itoa(max(1, cfg.TaskCores)),
		"spark.executor.extraJavaOptions": executorJava,
		"spark.locality.wait":             "0",
		"spark.shuffle.compress":          "false", // numbers hardly compress
		"spark.broadcast.compress":        "false",
		"spark.driver.maxResultSize":      "0", // results are passed on one by one
		"spark.task.maxDirectResultSize":  "32m",
		"spark.ui.showConsoleProgress":    "false",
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
