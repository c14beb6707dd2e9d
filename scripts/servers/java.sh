# A JDK, which tests compare Java's results with. The product needs none.
if ! command -v javac >/dev/null; then
  [ -x "$CACHE/jdk/bin/javac" ] || micromamba create -y -q -p "$CACHE/jdk" -c conda-forge openjdk=17
  export PATH=$CACHE/jdk/bin:$PATH
fi
