# shellcheck shell=bash
# What the scripts local-cluster, local-hdfs and local-s3 share.
testdata=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
SPARK_HOME=${SPARK_HOME:-$(dirname "$(command -v spark-submit)")/..}
if [ ! -d "$SPARK_HOME/jars" ]; then SPARK_HOME=$("$SPARK_HOME/bin/find_spark_home.py"); fi # as pip installs it
export SPARK_HOME
cache=${XDG_CACHE_HOME:-$HOME/.cache}/wordloom-stores
light_jvm='-XX:TieredStopAtLevel=1 -XX:+UseSerialGC'
dir=$(mktemp -d)
trap 'kill $(jobs -p) 2>/dev/null; wait; rm -rf "$dir"' EXIT
trap exit INT TERM

await() { # a pattern in a log
  for _ in $(seq 2000); do
    grep -os "$1" "$dir/$2" && return
    sleep 0.2
  done
  cat "$dir/$2" >&2
  return 1
}

# Prints the folder of the jars of a profile of pom.xml, which it fetches once.
jars() {
  local api=("$SPARK_HOME"/jars/hadoop-client-api-*.jar)
  local version=${api[0]##*-}
  local folder=$cache/$1-${version%.jar}
  if [ ! -d "$folder" ]; then
    mvn -q -B -f "$testdata/pom.xml" "-P$1" "-Dhadoop=${version%.jar}" dependency:copy-dependencies "-DoutputDirectory=$folder.part" >&2
    mv "$folder.part" "$folder"
  fi
  echo "$folder"
}
