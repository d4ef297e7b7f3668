package main

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// platformTags names each system as pip does. The program is static, so it suits any
// C library. Go 1.27 needs macOS 13.
var platformTags = map[string]string{
	"linux/amd64":   "manylinux_2_17_x86_64.manylinux2014_x86_64.musllinux_1_1_x86_64",
	"linux/arm64":   "manylinux_2_17_aarch64.manylinux2014_aarch64.musllinux_1_1_aarch64",
	"darwin/amd64":  "macosx_13_0_x86_64",
	"darwin/arm64":  "macosx_13_0_arm64",
	"windows/amd64": "win_amd64",
	"windows/arm64": "win_arm64",
}

// addWheel adds the Python package with the program as a script, which pip puts on the PATH.
func (f files) addWheel(version, target, programName string, program []byte, licences files) error {
	platforms := platformTags[target]
	if platforms == "" {
		return nil // pip has no name for this system, so it gets only an archive
	}
	version = pythonVersion(version)
	info, script := "wordloom-"+version+".dist-info/", "wordloom-"+version+".data/scripts/"+programName
	content := files{script: program}
	for name, text := range licences {
		content[info+"licenses/"+name] = text
	}
	content[info+"WHEEL"] = []byte("Wheel-Version: 1.0\nGenerator: wordloom\nRoot-Is-Purelib: false\n")
	for platform := range strings.SplitSeq(platforms, ".") {
		content[info+"WHEEL"] = fmt.Appendf(content[info+"WHEEL"], "Tag: py3-none-%s\n", platform)
	}
	var err error
	if content[info+"METADATA"], err = metadata(version); err != nil {
		return err
	}
	if err := content.add("wordloom/", "python/wordloom/*"); err != nil {
		return err
	}
	content[info+"RECORD"] = fmt.Appendf(record(content), "%sRECORD,,\n", info)
	f["wordloom-"+version+"-py3-none-"+platforms+".whl"], err = zipWheel(content, script)
	return err
}

// pythonVersion spells v1.2.3 and v1.2.3-rc.1 as PEP 440 does, and any other suffix as a local version.
func pythonVersion(version string) string {
	number, suffix, _ := strings.Cut(strings.TrimPrefix(version, "v"), "-")
	if match := regexp.MustCompile(`^(?:(a)lpha|(b)eta|(rc))\.?(\d+)$`).FindStringSubmatch(suffix); match != nil {
		return number + strings.Join(match[1:], "")
	}
	if suffix != "" {
		return number + "+" + strings.NewReplacer("-", ".", "_", ".").Replace(strings.ToLower(suffix))
	}
	return number
}

func metadata(version string) ([]byte, error) {
	var file struct {
		Project struct {
			Name, Description, Readme, License string
			Python                             string `toml:"requires-python"`
			Dependencies                       []string
		}
	}
	text, err := os.ReadFile("pyproject.toml")
	if err != nil {
		return nil, err
	}
	if err := toml.Unmarshal(text, &file); err != nil {
		return nil, err
	}
	p := file.Project
	text = fmt.Appendf(nil, "Metadata-Version: 2.4\nName: %s\nVersion: %s\nSummary: %s\nLicense-Expression: %s\nRequires-Python: %s\n",
		p.Name, version, p.Description, p.License, p.Python)
	for _, dependency := range p.Dependencies {
		text = fmt.Appendf(text, "Requires-Dist: %s\n", dependency)
	}
	readme, err := os.ReadFile(p.Readme)
	return fmt.Appendf(text, "Description-Content-Type: text/markdown\n\n%s", readme), err
}

// record lists each file with its hash and size.
func record(content files) (lines []byte) {
	for _, name := range slices.Sorted(maps.Keys(content)) {
		sum := sha256.Sum256(content[name])
		lines = fmt.Appendf(lines, "%s,sha256=%s,%d\n", name, base64.RawURLEncoding.EncodeToString(sum[:]), len(content[name]))
	}
	return lines
}

func zipWheel(content files, script string) ([]byte, error) {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(content)) {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: fixedTime}
		header.SetMode(modeOf(name == script))
		entry, err := w.CreateHeader(header)
		if err == nil {
			_, err = entry.Write(content[name])
		}
		if err != nil {
			return nil, errors.Join(err, w.Close())
		}
	}
	err := w.Close()
	return out.Bytes(), err
}
