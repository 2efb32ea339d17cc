terraform {
  required_version = ">= 1.5" # hidden
}

provider "aws" {
  region = var.region
}

variable "region" {
  description = "Where the shop runs."
  default     = "hidden"
}

locals {
  # What each name starts with.
  prefix = "hidden-${var.region}"
}

# Holds the invoices.
resource "aws_s3_bucket" "invoices" {
  bucket = lower("${local.prefix}-hidden") # TODO: encrypt it

  lifecycle {
    prevent_destroy = true
  }
}

data "aws_ami" "base" {
  owners = [for each in module.network.owners : each.id]
}

module "network" {
  source = "./modules/network"
  image  = data.aws_ami.base.id
}

output "bucket" {
  value = aws_s3_bucket.invoices[0].arn
}
