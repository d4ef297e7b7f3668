package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
	"path"
	"strings"
	"testing/fstest"
	"time"
)

// fixedTime lets one commit always give the same archives.
var fixedTime = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

// addArchive adds a .tar.gz, or for Windows a .zip, with the content in one folder.
func (f files) addArchive(version, target, program string, content files) error {
	folder := strings.Join([]string{"wordloom", version, strings.ReplaceAll(target, "/", "-")}, "-")
	tree := fstest.MapFS{}
	for name, data := range content {
		tree[folder+"/"+name] = &fstest.MapFile{Data: data, Mode: modeOf(name == program), ModTime: fixedTime}
		for dir := path.Dir(folder + "/" + name); dir != "."; dir = path.Dir(dir) {
			tree[dir] = &fstest.MapFile{Mode: fs.ModeDir | 0o755, ModTime: fixedTime}
		}
	}
	var out bytes.Buffer
	if strings.HasPrefix(target, "windows/") {
		w := zip.NewWriter(&out)
		err := errors.Join(w.AddFS(tree), w.Close())
		f[folder+".zip"] = out.Bytes()
		return err
	}
	zipper := gzip.NewWriter(&out)
	w := tar.NewWriter(zipper)
	err := errors.Join(w.AddFS(tree), w.Close(), zipper.Close())
	f[folder+".tar.gz"] = out.Bytes()
	return err
}

func modeOf(executable bool) fs.FileMode {
	if executable {
		return 0o755
	}
	return 0o644
}
