import { afterAll } from "@jest/globals";
import { stopCompilers } from "./asc.js";

afterAll(stopCompilers);
