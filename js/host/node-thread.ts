// The script of each thread under Node. The glue starts itself when it finds a worker's scope.

import "./node-thread-scope.js";
import "#core-threads";
